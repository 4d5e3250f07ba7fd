# %% [markdown]
# This is the lab as a script. It has no check cells: run `pytest -x` in this folder.
# For a hint, run `python -c "import lofcheck; lofcheck.hint('by_hand', 1)"`, then 2 and 3.
# Running the script itself shows the demonstrations. Write your written answers as comments,
# in place of their placeholders, and hand in this file.

# %% [markdown]
# # Lab 2: The classic Local Outlier Factor
#
# Lab 1 compared each point's density with its neighbors'. That density has a weak spot. It rests on
# raw distances, so a few points that happen to fall very close together look enormously dense, and
# their ordinary neighbors look like outliers beside them.
#
# The LOF of Breunig, Kriegel, Ng and Sander (2000) fixes this with a single `max`. It is the LOF of
# textbooks and libraries, and that `max` is the part that everyone finds puzzling at first. After
# this lab you can
#
# - read a k-distance as a local radius, and a reachability distance as a distance with a floor;
# - compute LOF on paper, in a spreadsheet and with NumPy;
# - say what a score below, near or above 1 tells you, and what it does not.
#
# **Time.** The *core*, up to step 5, is meant for one class meeting: an estimated 80 minutes. The
# rest, from step 6 on, is for home: an estimated 35 minutes. Both count.
#
# The automatic checks give 26 points, and the written answers give
# 6.
#
# The example 1, 2, 3, 9, and the idea of working it in a spreadsheet, come from the article
# "The Machine Learning Advent Calendar Day 9: LOF in Excel".

# %% [markdown]
# ## How this lab works
#
# Run the cell below first. Then, in each function, replace the placeholder with your code, run its
# cell, and run the check under it. A failed check shows a small case that you can redo on paper.
#
# - `lofcheck.hint(lof_scores)` gives a hint, and two more if you run it again. Hints are free.
# - `lofcheck.example(lof_scores)` returns the arguments of the case that you get wrong.
# - `lofcheck.summary()` shows your progress.
#
# **Marks.** Each function is marked on its own, with correct inputs, so one mistake costs you once.
# Marking uses the cases that you see here and more of the same kinds: *ordinary* cases, *ties*, and
# *edge* cases. The edges are duplicate points, $k = 1$, $k = n - 1$, all points equally far apart,
# one column, many columns, and negative or tiny values.
#
# **Rules.**
#
# - As in lab 1, $k$ counts other points only. The neighborhood $N(p)$ holds every other point
#   within the k-distance of $p$, so all tied points are in, and so is a duplicate of $p$.
# - Arrays arrive as NumPy arrays. Loops are as welcome as array operations, and you may return a
#   list in place of an array. Keep the points in their given order.
# - Numbers must agree with ours to 9 significant digits. So do not round, and do not add a small
#   epsilon "to be safe": no case in this lab makes a right answer divide by zero.
# - A function may use the setup cell and your earlier functions. Helpers and imports may stand in
#   any cell, and you may use any installed library, unless a step says otherwise. One call may take
#   3 seconds, which is plenty.

# %%
import lofcheck
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

FOUR = np.array([[1.0], [2.0], [3.0], [9.0]])  # four rows, one column

# %% [markdown]
# ## The method, on four points
#
# Take the points 1, 2, 3 and 9 on a line, and $k = 2$. Nobody needs an algorithm to find the 9.
# But **predict**: which of 1, 2 and 3 is the *most* ordinary? Write your guess down.
#
# ### The k-distance is a local radius
#
# Grow a circle around a point until it holds $k$ other points. Its radius is the k-distance: small
# in a crowd, large in the wilderness. It says what "nearby" means *at that point*.
#
# (In the notebook, a picture: The radii of 1, 2, 3 and 9 are 2, 1, 2 and 7.)
#
# ### Reachability: stop at the fence
#
# Think of that circle as a fence around each point $o$. A visitor $p$ from outside keeps its
# true distance. A visitor from inside is counted **as if it stood at the fence**, however close to
# $o$ it really is. This is the *reachability distance*:
#
# $$\text{reach}(p, o) = \max\bigl(\text{k-distance}(o),\ d(p, o)\bigr)$$
#
# (In the notebook, a picture: Points inside the circle around o are pushed out to its edge.)
#
# Why throw information away? Because inside the fence it is mostly luck. Whether $p$ landed at $a$
# or at $b$ says little about how crowded the region is. The fence rests on $k$ points, so
# one lucky close pair cannot shrink it. The maximum keeps the large distances, which reveal
# outliers, and evens out the small ones.
#
# **The fence belongs to the point that is visited**, $o$. So reachability is not symmetric:
#
# | | distance | whose fence | its radius | reach |
# |---|---|---|---|---|
# | reach(1, 2) | 1 | 2 | 1 | 1 |
# | reach(2, 1) | 1 | 1 | 2 | **2**, at the fence |
# | reach(9, 3) | 6 | 3 | 2 | 6 |
# | reach(3, 9) | 6 | 9 | 7 | **7**, at the fence |
#
# ### From reach to a score
#
# The rest is lab 1, with reach in place of distance. Neighbors are still chosen by plain distance.
# The *local reachability density* is one over the mean reach to the neighbors:
#
# $$\text{LRD}(p) = \left( \frac{1}{|N(p)|} \sum_{o \in N(p)} \text{reach}(p, o) \right)^{-1}
# \qquad \text{LRD}(9) = \left( \frac{7 + 6}{2} \right)^{-1} = \frac{2}{13}$$
#
# The *local outlier factor* says how many times as dense as $p$ its neighbors are:
#
# $$\text{LOF}(p) = \frac{\frac{1}{|N(p)|} \sum_{o \in N(p)} \text{LRD}(o)}{\text{LRD}(p)}
# \qquad \text{LOF}(9) = \frac{(1/2 + 2/3) / 2}{2/13} = \frac{91}{24}$$
#
# The neighbors are now on top of the fraction. An outlier had a *low* ARD, and it has a *high* LOF.
#
# | point | k-distance | neighbors | reach to them | mean reach | LRD | LOF |
# |---|---|---|---|---|---|---|
# | 1 | 2 | 2, 3 | 1, 2 | 1.5 | 2/3 | 7/8 = 0.875 |
# | 2 | 1 | 1, 3 | 2, 2 | 2 | 1/2 | 4/3 ≈ 1.333 |
# | 3 | 2 | 1, 2 | 2, 1 | 1.5 | 2/3 | 7/8 = 0.875 |
# | 9 | 7 | 2, 3 | 7, 6 | 6.5 | 2/13 | 91/24 ≈ 3.792 |
#
# ### Why does 2 outscore 1 and 3?
#
# Most people pick 2 as the most ordinary point. It sits in the middle, with the closest neighbors.
# Yet LOF finds it *less* ordinary than 1 and 3. Follow the fences:
#
# (In the notebook, a picture: Only the two reaches from 2 are raised, both from 1 to 2.)
#
# The points 1 and 3 lie at the ends of the group and must look far for a second neighbor, so their
# fences are wide. The point 2 stands inside both, and both of its distances are pushed up from 1
# to 2. Its own tight fence does nothing for it: that only lets 1 and 3 come close. So 2 has the
# largest mean reach of the three, the lowest LRD, and the highest score.
#
# ### The same steps in a spreadsheet
#
# `lab2.xlsx`, in this lab's folder, holds these four points as A to D, with one block for each
# step. The distances are filled in. Complete the yellow cells with formulas until you get the table
# above, then change the 9 and watch the scores move. The tolerance is a margin that keeps rounding
# from breaking a tie: enter 0, since whole numbers need none. Enter `outlier` or `inlier` as the
# verdict. The spreadsheet is not marked or handed in.

# %% [markdown]
# ## Your turn, on paper
#
# Put your student id into the next cell and run it. It picks five points on a line, A to E.

# %%
if __name__ == "__main__":
    print(pd.DataFrame(lofcheck.my_data("by_hand", "your id"), list("ABCDE"), ["x"]))


# %% [markdown]
# Draw them on a number line. With $k = 2$, make a table like the one for the four points, and watch
# for a tie. Then let `by_hand` return your id and your results, in the order A to E, with a number
# in place of each `...`:
#
# ```python
# return {
#     "id": "your id",
#     "k_distances": [..., ..., ..., ..., ...],
#     "lrds": [..., ..., ..., ..., ...],
#     "scores": [..., ..., ..., ..., ...],
# }
# ```
#
# Write fractions, such as `5/9`, or decimals rounded to three places. A list earns its points if
# all of it is right, or follows correctly from your own list before it. The check below sees only
# the form of this answer; the values are marked when you hand in. Use your own id, the one on your
# course's class list: work under another's id goes to the instructor for review.

# %%
def by_hand() -> dict[str, object]:
    """Your id, and three lists of five numbers: "id", "k_distances", "lrds" and "scores"."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# **Question 1.** Work on paper, with $k = 2$, and type your answers below.
#
# 1. A classmate uses the wrong fence, and computes $\max(\text{k-distance}(p), d(p, o))$. What does
#    the mean reach of $p$ then come to, on any dataset, and why?
# 2. Back to the right definition. Add 0 and 4 to the four points, which gives 0, 1, 2, 3, 4 and 9.
#    Work out the LOF of the point 2.
# 3. The point 2 has the same neighbors as before, at the same distances. Why has its score changed?
#
# *Rubric: the mean reach, with a reason (1); the new score, with its working (1); the cause (1). In all, 3 points.*

# %% [markdown] question="whose_fence"
# YOUR ANSWER HERE

# %% [markdown]
# ## Step 1: Euclidean distances
#
# Now teach the computer. Classic LOF usually measures along straight lines:
#
# $$d(p, o) = \sqrt{(p_1 - o_1)^2 + (p_2 - o_2)^2 + \dots}$$
#
# `points` has one row for each point and any number of columns, from one upward. Any way of
# computing the table will do, as long as rounding never leaves a negative number under the root.

# %%
def euclidean_matrix(points: np.ndarray) -> np.ndarray:
    """Entry [i, j] is the straight-line distance between point i and point j.

    points (n, columns) -> distances (n, n)
    """
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# ## Step 2: reachability distances
#
# $$\text{reach}(p, o) = \max\bigl(\text{k-distance}(o),\ d(p, o)\bigr)$$
#
# `radii` holds each point's k-distance. Fill in the table for all pairs, neighbors or not, with the
# visitor $p$ as the **row** and the visited point $o$ as the **column**. No point visits itself, so
# the diagonal is not checked. Leave some finite number there, since NaN would spread to later sums.

# %%
def reachability_distances(distances: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Entry [p, o] is the larger of the radius of o and the distance from p to o.

    distances (n, n), radii (n,) -> reach (n, n)
    """
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# **Predict** which entries the fences raise for the four points, then look.

# %%
if __name__ == "__main__":
    if lofcheck.ready(euclidean_matrix, reachability_distances):
        true_distances = euclidean_matrix(FOUR)
        fenced = reachability_distances(euclidean_matrix(FOUR), np.array([2.0, 1.0, 2.0, 7.0]))
        raised = pd.DataFrame(np.asarray(fenced) - np.asarray(true_distances))
        raised.index, raised.columns = (
            [f"{word} {x:g}" for x in FOUR[:, 0]] for word in ("from", "to")
        )
        print("Added by the fences:")
        print(raised.mask(np.eye(4, dtype=bool)).to_string(na_rep="-", float_format="{:g}".format))


# %% [markdown]
# ## Step 3: mean reachability
#
# `neighbors` is the Boolean mask of lab 1: **row** $p$ is `True` at the points of $N(p)$. Average
# the reach from each point to its own neighbors. With a tie, there are more than $k$ of them. The
# diagonal of the `reach` that you are given need not be 0.

# %%
def mean_reachability(reach: np.ndarray, neighbors: np.ndarray) -> np.ndarray:
    """For each point p, the mean of reach[p, o] over its neighbors o.

    reach (n, n), neighbors (n, n), Boolean -> mean_reach (n,)
    """
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# ## Step 4: local reachability densities
#
# $$\text{LRD}(p) = \frac{1}{\text{mean reach of } p}$$
#
# A short step, which turns a length into a crowdedness. An LRD of 2/13 reads as "my neighbors are
# 6.5 away". Is that far? The number alone cannot say, and that is why one more step follows.

# %%
def local_reachability_densities(mean_reach: np.ndarray) -> np.ndarray:
    """One over each point's mean reachability.

    mean_reach (n,) -> lrd (n,)
    """
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# ## Step 5: the scores
#
# $$\text{LOF}(p) = \frac{\text{mean LRD of the points of } N(p)}{\text{LRD}(p)}$$
#
# Here the 6.5 gets its yardstick. The neighbors of 9 have a mean LRD of 7/12, against its own 2/13,
# so they are almost four times as dense. Mind which of the two goes on top.

# %%
def lof_scores(lrd: np.ndarray, neighbors: np.ndarray) -> np.ndarray:
    """The mean LRD of each point's neighbors, divided by its own LRD.

    lrd (n,), neighbors (n, n), Boolean -> scores (n,)
    """
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# ---
#
# **The core ends here.** The rest of this lab is for home.

# %% [markdown]
# ## Step 6: all together
#
# Chain your functions, from points to scores. Two links are missing, and you already own them:
# **copy `k_distances` and `neighborhoods` from your lab 1**, fixed if need be. Paste them into
# the cell below, into a new cell above it, or inside `lof`. Do not import them from lab 1, because
# that is not handed in with this lab. If you do not have them, write them now:
#
# - `k_distances(distances, k)` returns `radii`, each point's distance to its $k$-th nearest other.
# - `neighborhoods(distances, radii)` returns the mask `neighbors`, as in step 3.
#
# The same arrays now pass through several functions. If one of yours writes into its argument, the
# next one sees the change. Let it work on a `.copy()`.
#
# **Write this one yourself.** This step may not call `sklearn.neighbors.LocalOutlierFactor`, under any name.

# %%
def lof(points: np.ndarray, k: int) -> np.ndarray:
    """The local outlier factor of each point, with Euclidean distances.

    points (n, columns), k from 1 to n - 1 -> scores (n,)
    """
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# ## Reading a score
#
# (In the notebook, a picture: R and Q lie in a tight and a loose cluster, P near the tight one.)
#
# | LOF | it is | in the picture, with $k = 4$ |
# |---|---|---|
# | below 1 | denser than its neighbors | R, inside the tight cluster |
# | near 1 | as dense as its neighbors | Q, although its radius is larger than P's |
# | well above 1 | much sparser than its neighbors | P, whose neighbors are 3.38 times as dense |
#
# A score is a ratio. It is not a probability, and it has no upper limit. To flag outliers, you
# choose a threshold, such as 1.5, and flag the scores strictly above it.
#
# Now an experiment with your own `lof`. The next cell keeps 1, 2 and 3 in place, and slides the
# fourth point away. **Predict** first: how does its score grow, and do theirs change?

# %%
if __name__ == "__main__":
    if lofcheck.ready(lof):
        print("LOF of 1, 2, 3 and 9:", np.round(np.asarray(lof(FOUR, 2)), 3))
        places = np.arange(3.125, 10, 0.0625)
        curves = np.array([lof(np.array([[1], [2], [3], [x]]), 2) for x in places])
        plt.figure(figsize=(6.4, 3.4))
        for curve, label, style in zip(curves.T, "123x", ("--", "-.", ":", "-"), strict=True):
            plt.plot(places, curve, style, linewidth=2, label=f"the point at {label}")
        plt.xlabel("x, the place of the fourth point")
        plt.ylabel("LOF, with k = 2")
        plt.legend()
        plt.show()

# %% [markdown]
# The curves jump where a neighborhood changes.

# %% [markdown]
# **Question 2.** Answer each part in one to three sentences. The table for 1, 2, 3 and 9
# has all that you need, even if your `lof` does not run yet.
#
# 1. Once $x$ is beyond 5, the scores of 1, 2 and 3 stop changing. Why?
# 2. Find a formula for the LOF of the point at $x$, for $x > 5$. Test it on $x = 9$.
# 3. A colleague proposes: "A score of 1 is normal, so let us flag everything above 1." What does
#    that rule do on the four points, and what would you advise?
#
# *Rubric: why the scores stop changing (1); the formula, with its working (1); the rule's effect, and your advice (1). In all, 3 points.*

# %% [markdown] question="reading_scores"
# YOUR ANSWER HERE

# %% [markdown]
# ## Before you hand in
#
# Restart the kernel, run all cells, and read the summary. Check that you have answered both
# questions, then save.
#
# You have built the published LOF, ties included. Its weak spots are worth a thought on the way
# home: what would your `lof` return if three points were identical and $k = 2$?

# %%
if __name__ == "__main__":
    lofcheck.summary()
