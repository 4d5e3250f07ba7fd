# %% [markdown]
# This is the lab as a script. It has no check cells: run `pytest -x` in this folder.
# For a hint, run `python -c "import lofcheck; lofcheck.hint('tree_radii', 1)"`, then 2 and 3.
# Running the script itself shows the demonstrations. Write your written answers as comments,
# in place of their placeholders, and hand in this file.

# %% [markdown]
# # Lab 5: At scale
#
# A taxi company logs 200,000 pickups a day, and wants to know which of them were in odd places.
# Your LOF from lab 2 is correct, and on this data it will not even start: its first step asks for
# 320 GB of memory. Today you compute **the same LOF, ties included**, on a laptop in seconds.
#
# **After this lab you can**
#
# - estimate the memory that an algorithm needs before you run it;
# - explain how a k-d tree avoids most distances, and when it cannot;
# - store neighborhoods of different sizes in one flat array, and compute with it;
# - measure how time and memory grow with the data.
#
# **Time.** The *core*, parts 1 to 3, is meant for one class meeting: an estimated 70 minutes. The
# rest, parts 4 and 5, is for home: an estimated 75 minutes. Both count.
#
# The automatic checks give 40 points, and the written answers give
# 10.
#
# **How to work.** Fill in each function and run the check below it. `lofcheck.hint(f)` gives up
# to three hints, and `lofcheck.example(f)` returns the arguments of the case that you get wrong.
# Each function is marked on its own, with correct inputs, and may use the setup cell below. Helpers
# and imports may stand in any cell, and you may use any installed library, unless a step says
# otherwise. You need SciPy, and the ideas of lab 2 but none of its code.
#
# **The rules**
#
# - Taxis follow streets, so distance is **Manhattan** distance. `points` is an $(n, d)$ array of
#   floats with **whole** values, for any $d \ge 1$, so no tie is lost to rounding.
# - $k$ is from 1 to $n - 1$, and never counts the point itself. All tied points are neighbors. A
#   copy of a point is another point, and no point occurs more than $k$ times.
# - Numbers must agree to 9 digits, so do not round or add an epsilon.
# - Each step is graded on small cases and on a **city** of up to 5,000 points, which the check
#   tries too. There, a call may hold at most **20 MB** at once.
# - Speed earns no marks. A call may take 3 seconds of processor time,
#   and on the city 12. That is ample for Python loops
#   over the points or their neighbors, though not for one over all $n^2$ distances.

# %%
import time
import tracemalloc
from collections.abc import Callable

import lofcheck
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.spatial import KDTree


def city(n: int) -> np.ndarray:
    """Up to n distinct street corners: half in a dense center, half spread around it."""
    rng = np.random.default_rng(n)
    spread = np.where(np.arange(n) % 2, 1, 5)[:, None] * np.sqrt(n)
    return rng.permutation(np.unique(np.rint(rng.normal(size=(n, 2)) * spread), axis=0))


def report_memory(function: Callable[..., object], *arguments: object) -> None:
    """Call a function, and report the most memory that it held at once."""
    tracemalloc.start()
    try:
        function(*arguments)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
    print(f"Peak memory: {peak:.1f} MB.")


# %% [markdown]
# ## 1. The wall
#
# **By hand.** A float takes 8 bytes, and a Boolean 1. For $n = 5{,}000$, how many megabytes does
# the $(n, n)$ distance matrix take? And the neighbor mask? If each point has about 5 neighbors,
# what share of the mask is `True`? Work it out, then see what merely creating the two costs.

# %%
if __name__ == "__main__":
    report_memory(np.zeros, (5000, 5000), float)
    report_memory(np.zeros, (5000, 5000), bool)

# %% [markdown]
# LOF looks at about $k$ distances for each point, and we computed $n$. So there are two things to
# fix: **finding** the neighbors without measuring every distance, and **storing** only them.
#
# ## 2. Finding neighbors with a k-d tree
#
# A k-d tree cuts the points into two halves along one coordinate, then cuts each half again, until
# only a few points are left in each box. (Its "k" is an old name for the number of dimensions, and
# has nothing to do with ours.) A search starts in the box of the query point. Once it has some
# candidates, it skips every box that lies wholly beyond the farthest of them.
#
# (In the notebook, a picture: A k-d tree divides 128 points into 32 boxes. The diamond around one point touches only a few
# boxes, and the rest are never opened.)
#
# In few dimensions, building the tree takes time in proportion to $n \log n$, and each search about
# $\log n$. SciPy's `KDTree` answers two kinds of question, for one place or an array of places:
#
# | Call | Returns |
# |---|---|
# | `tree.query(x, k=3, p=1)` | the distances and row numbers of the 3 nearest, nearest first |
# | `tree.query_ball_point(x, r, p=1)` | a list of the rows within distance `r`, the edge included |
#
# `p=1` means Manhattan distance, and is not the default. With an array of places, `r` may be an
# array too. **Predict** both results below. Which of the two calls can lose a tie?

# %%
if __name__ == "__main__":
    tree = KDTree([(0, 0), (2, 0), (3, 1), (4, 0), (9, 9)])
    print("the 2 nearest to (2, 0):  ", *tree.query((2, 0), k=2, p=1))
    print("all within 2 of (2, 0):   ", tree.query_ball_point((2, 0), r=2, p=1))


# %% [markdown]
# `query` returns exactly as many points as you ask for, so it picks among tied ones as it pleases.
# But whichever it picks, their *distance* is the same. That gives us a plan in two passes: ask how
# far the $k$-th neighbor is, and then ask who lies within that distance.
#
# ### Step 1: `tree_radii`
#
# Return each point's $k$-distance: the distance to its $k$-th nearest *other* point. For the five
# points in the cell above and $k = 1$, the answer is 2, 2, 2, 2, 14.

# %%
def tree_radii(points: np.ndarray, k: int) -> np.ndarray:
    """The (n,) Manhattan k-distances, without an (n, n) array."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# ## 3. Storing neighborhoods flat
#
# With ties, neighborhoods differ in size, so they do not fit an $(n, k)$ array. A list of $n$
# small arrays would do, but every later step would need a Python loop. We keep only the `True`
# cells of the mask instead, as an $(m, 2)$ array of **pairs** $(p, o)$, one for each $o$ in $N(p)$.
# We call $p$ the pair's **owner**. What we know of the pairs goes into flat arrays of length $m$.
#
# (In the notebook, a picture: The mask of the points 0, 1, 3, 5 with k = 1 has five marked cells. They become the five pairs
# (0, 1), (1, 0), (2, 1), (2, 3) and (3, 2).)
#
# **By hand.** Write down the pairs for the points 0, 1, 2, 4, 8 with $k = 2$. You should find 11.
#
# ### Step 2: `neighbor_pairs`
#
# Return one array of integers, with a row `(owner, neighbor)` for every other point within the
# owner's radius. Both are row numbers of `points`. **Sort the rows by owner, then by neighbor.**
# Any number of points may be tied, so asking `query` for a few extra is not enough. One warning: a
# ball query about a single place lists its rows in no fixed order, unless `return_sorted=True`.

# %%
def neighbor_pairs(points: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """The sorted (m, 2) pairs (p, o) with o != p and distance(p, o) <= radii[p]."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %%
if __name__ == "__main__":
    if lofcheck.ready(tree_radii, neighbor_pairs):
        corners = city(5000)
        radii = np.asarray(tree_radii(corners, 4))
        pairs = np.asarray(neighbor_pairs(corners, radii), dtype=int)
        sizes = pd.Series(pairs[:, 0]).value_counts()
        print(f"{len(pairs):,} pairs. {(sizes > 4).mean():.0%} of the points have a tie,", end=" ")
        print(f"and the largest neighborhood has {sizes.max()} points.")

# %% [markdown]
# **Question 1.** The pairs usually need memory in proportion to $nk$. Suppose that we drop the rule
# about copies, and that 20,000 of the day's 200,000 pickups are at the same airport taxi stand.
# With $k = 4$, about how many pairs are there, and how many bytes at 16 for each pair? How could
# you get the same neighborhoods in far less memory?
#
# *Rubric: the number of pairs, with its reason (1); the memory (1); a remedy that keeps every tie (1). In all, 3 points.*

# %% [markdown] question="airport_pairs"
# YOUR ANSWER HERE

# %% [markdown]
# ---
#
# **The core ends here.** The rest of this lab is for home.

# %% [markdown]
# ## 4. Computing with pairs
#
# Two moves are enough for the rest of LOF. To **gather** is to go from points to pairs: indexing
# with an array of row numbers fetches one entry for each. To **reduce** is to go back, from the
# pairs to one number for each owner. **Predict** what these two lines print.

# %%
if __name__ == "__main__":
    print("gather:", np.array([10, 20, 30])[[2, 0, 0, 1]])
    print("reduce:", np.bincount([0, 0, 1, 2, 2], weights=[1, 2, 5, 10, 20]))


# %% [markdown]
# ### Step 3: `pair_reach`
#
# For each pair $(p, o)$, in the order given, return the reachability distance
#
# $$\text{reach}(p, o) = \max\bigl(k\text{-distance}(o),\ \text{distance}(p, o)\bigr).$$

# %%
def pair_reach(points: np.ndarray, radii: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """The (m,) reachability distances of the (m, 2) pairs. `radii` holds the (n,) k-distances."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# ### Step 4: `owner_means`
#
# `values` has one number for each pair. Return, for each point, the mean of the values of the pairs
# that it owns. The pairs are sorted as in step 2. Every point owns at least one, so the pairs tell
# you $n$. For the five pairs in the picture and the values 7, 1, 2, 5, 4, return 7, 1, 3.5, 4.

# %%
def owner_means(pairs: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The (n,) means of the (m,) values, grouped by the first column of the pairs."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# ### Step 5: `lof_at_scale`
#
# Put your four steps together. A mistake in one of them is not charged again here.
#
# $$\text{LRD}(p) = \frac{1}{\text{mean of reach}(p, o) \text{ over } N(p)} \qquad
# \text{LOF}(p) = \frac{\text{mean of LRD}(o) \text{ over } N(p)}{\text{LRD}(p)}$$
#
# **Write this one yourself.** This step may not call `sklearn.neighbors.LocalOutlierFactor`, under any name.

# %%
def lof_at_scale(points: np.ndarray, k: int) -> np.ndarray:
    """The (n,) LOF scores with Manhattan distance, without an (n, n) array."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# ## 5. Look at what you built
#
# **Predict.** If the city doubles, by what factor does the time grow? The cell doubles it up to
# 200,000 points, but stops early once a run takes more than two seconds. On the right is the
# center of the last city, with the highest scores there ringed.

# %%
if __name__ == "__main__":
    if lofcheck.ready(lof_at_scale):
        seconds = {}
        for n in [3125 * 2**doublings for doublings in range(7)]:
            pickups = city(n)
            start = time.perf_counter()
            scores = np.asarray(lof_at_scale(pickups, 4))
            seconds[n] = time.perf_counter() - start
            if seconds[n] > 2:
                break
        growth = pd.Series(seconds)
        _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.8), layout="constrained")
        left.loglog(growth, "o-", label="your lof_at_scale")
        for power, style, label in ((1, ":", "$n$"), (2, "--", "$n^2$")):
            guide = growth.iloc[0] * (growth.index / 3125) ** power
            left.loglog(growth.index, guide, style, color="gray", label=f"growth like {label}")
        left.set(xlabel="points", ylabel="seconds")
        left.legend()
        central = np.argsort(np.abs(pickups).max(axis=1))[:600]
        odd = central[np.argsort(scores[central])[-5:]]
        right.plot(*pickups[central].T, ".", color="gray")
        right.plot(*pickups[odd].T, "o", color="#d55e00", markerfacecolor="none", markersize=12)
        right.set(aspect="equal", title=f"600 of {len(pickups):,} pickups")
        plt.show()

# %% [markdown]
# **Question 2.** Use your own measurements to estimate the time for 10 million pickups, and say
# what you assumed. A colleague avoids the big matrix in another way: for one point at a time,
# compute its distances to all the others, keep the neighbors, and forget the rest. How do the
# memory and the time of that method grow with $n$?
#
# *Rubric: an estimate that follows from your plot (1); the colleague's memory (1); the colleague's time (1). In all, 3 points.*

# %% [markdown] question="ten_million"
# YOUR ANSWER HERE

# %% [markdown]
# ### Where the tree stops helping
#
# Now keep the number of points fixed, and add columns. **Predict:** will 16 columns take 8 times as
# long as 2? The table's last figure compares the distance to the 4th neighbor with that to a
# random point.

# %%
if __name__ == "__main__":
    if lofcheck.ready(tree_radii):
        trials = []
        for columns in (2, 4, 8, 16, 32):
            cloud = np.random.default_rng(0).integers(0, 1000, (3000, columns)).astype(float)
            start = time.perf_counter()
            near = np.mean(tree_radii(cloud, 4))
            elapsed = time.perf_counter() - start
            typical = columns * 1000 / 3  # two uniform numbers lie a third of their range apart
            trials.append({"columns": columns, "ms": 1000 * elapsed, "near / typical": near / typical})
        print(pd.DataFrame(trials).round(2).to_string(index=False))

# %% [markdown]
# **Question 3.** Use that last figure, and the picture of the boxes in part 2, to explain what
# happens to the time. What does the same column suggest about the LOF *scores* of such data,
# however fast they are computed? Name one thing that you would do with a table of 200 columns.
#
# *Rubric: what the last figure says of the distances (1); what follows for the search and its time (1); the effect on the scores (1); a remedy, with its reason (1). In all, 4 points.*

# %% [markdown] question="many_columns"
# YOUR ANSWER HERE

# %% [markdown]
# ## Before you hand in
#
# Restart the kernel, run all cells, read the summary and save.

# %%
if __name__ == "__main__":
    lofcheck.summary()
