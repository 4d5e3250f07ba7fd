# %% [markdown]
# This is the lab as a script. It has no check cells: run `pytest -x` in this folder.
# For a hint, run `python -c "import lofcheck; lofcheck.hint('by_hand', 1)"`, then 2 and 3.
# Running the script itself shows the demonstrations. Write your written answers as comments,
# in place of their placeholders, and hand in this file.

# %% [markdown]
# # Lab 1: Outliers by local density
#
# A house 200 meters from the next one is remote in a city and ordinary in farmland. A payment of
# 900 euros is routine for one customer and alarming for another. No single distance separates the
# strange from the normal, because what is strange depends on the surroundings.
#
# (In the notebook, a picture: P lies just outside a tight cluster, and Q inside a loose one.)
#
# P is closer to its nearest points than Q is, so any rule of the form "too far from the others"
# that catches P catches Q as well. Yet P is the one that looks out of place. The **Local Outlier
# Factor** (LOF) turns that impression into a number by asking of each point: *is it less crowded
# here than where my neighbors are?*
#
# Today you build the simplified LOF, the version in the R package OutliersLearn, out of nine small
# functions. Afterward you can
#
# - compute neighborhoods, densities and relative densities, on paper and with NumPy;
# - say what happens when several points are equally far away, and why;
# - explain why a *relative* density finds outliers that a plain density misses.
#
# **Time.** The *core*, up to step 7, is meant for one class meeting: an estimated 80 minutes. The
# rest, from step 8 on, is for home: an estimated 30 minutes. Both count.
#
# The automatic checks give 32 points, and the written answers give
# 8.

# %% [markdown]
# ## How this lab works
#
# Run the cell below first. Then, in each function, replace the placeholder with your code, run its
# cell, and run the check under it. A failed check shows a small case that you can redo on paper.
#
# - `lofcheck.hint(densities)` gives a hint, and up to two more if you run it again. Hints are free.
# - `lofcheck.example(densities)` returns the arguments of the case that you get wrong.
# - `lofcheck.summary()` shows your progress.
#
# **Marks.** Each function is marked on its own, with correct inputs, so one mistake costs you once.
# If you are stuck, move on. Marking uses the cases that you see here and more of the same kinds:
# *ordinary* cases, *ties*, and *edge* cases. The edges are duplicate points, $k = 1$, $k = n - 1$,
# all points equally far apart, one column, many columns, and negative, tiny or huge values.
#
# **Rules.**
#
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
from matplotlib.axes import Axes

SEVEN = np.array([(3, 2), (3.5, 12), (4.7, 4.1), (5.2, 4.9), (7.1, 6.1), (6.2, 5.2), (14, 5.3)])
NAMES = list("ABCDEFG")

# %% [markdown]
# ## The method, on seven points
#
# These are the points in `SEVEN`, the example from the documentation of OutliersLearn.
# **Predict** before you read on: which are outliers, and which of them is the strongest?
#
# (In the notebook, a picture: Seven points. C, D, E and F lie close together; A, B and G lie apart.)
#
# The method has one setting, the number of neighbors $k$. We take $k = 2$ and follow point A.
#
# **1. Distances.** We use the Manhattan distance, the length of a walk along a street grid:
#
# $$d(p, o) = |p_1 - o_1| + |p_2 - o_2| + \dots$$
#
# From A = (3, 2) to C = (4.7, 4.1) that is $1.7 + 2.1 = 3.8$.
# All of A's distances, nearest first:
#
# | to | C | D | F | E | B | G |
# |---|---|---|---|---|---|---|
# | from A | 3.8 | 5.1 | 6.4 | 8.2 | 10.5 | 14.3 |
#
# **2. The k-distance** of $p$ is the distance to its $k$-th nearest *other* point. For A it is
# 5.1.
#
# **3. The neighborhood** $N(p)$ holds every other point within that distance, the boundary
# included. So $N(A) = \{C, D\}$. With Manhattan distances, the boundary is a
# diamond.
#
# (In the notebook, a picture: A's boundary holds C and D. D's holds C and F.)
#
# Being a neighbor is not mutual: D is a neighbor of A, but A is no neighbor of D.
#
# **4. The cardinal** $|N(p)|$ is the number of neighbors. For A it is 2.
#
# **5. The density** is one over the mean distance to the neighbors. Close neighbors make it high.
#
# $$\text{density}(p) = \left( \frac{1}{|N(p)|} \sum_{o \in N(p)} d(p, o) \right)^{-1}
# \qquad \text{density}(A) =
# \left( \frac{ 3.8 + 5.1 }{2} \right)^{-1}
# \approx 0.225$$
#
# **6. The average relative density** (ARD) compares that with the mean density of the neighbors.
# The same steps give C a density of 0.513 and D one of 0.769.
#
# $$\text{ARD}(p) = \frac{\text{density}(p)}{\frac{1}{|N(p)|} \sum_{o \in N(p)} \text{density}(o)}
# \qquad \text{ARD}(A) \approx
# \frac{ 0.225 }{(0.513 + 0.769) / 2}
# \approx 0.351$$
#
# An ARD near 1 says "as crowded as my neighbors". A is less than half as crowded as they are.
#
# **7. An outlier** is a point whose ARD is strictly below a threshold of your choice, here 0.5.
#
# | point | neighbors | their distances | k-distance | cardinal | density | ARD | outlier |
# |---|---|---|---|---|---|---|---|
# | A | C, D | 3.8, 5.1 | 5.1 | 2 | 0.225 | 0.351 | **yes** |
# | B | D, C | 8.8, 9.1 | 9.1 | 2 | 0.112 | 0.174 | **yes** |
# | C | D, F | 1.3, 2.6 | 2.6 | 2 | 0.513 | 0.725 | no |
# | D | C, F | 1.3, 1.3 | 1.3 | 2 | 0.769 | 1.329 | no |
# | E | F, D | 1.8, 3.1 | 3.1 | 2 | 0.408 | 0.577 | no |
# | F | D, E | 1.3, 1.8 | 1.8 | 2 | 0.645 | 1.096 | no |
# | G | E, F | 7.7, 7.9 | 7.9 | 2 | 0.128 | 0.243 | **yes** |
#
# Was your prediction right? Redo row G from the coordinates before you go on.
#
# ### Ties and duplicates
#
# Every cardinal above is 2, so why count at all? Because several points can lie exactly at the
# k-distance, and then **all of them are neighbors**. The cardinal is at least $k$, and may be more.
#
# (In the notebook, a picture: P has four neighbors: one at distance 1, and three tied
# at 2.)
#
# A point is never its own neighbor. But a *duplicate*, another row with the same coordinates, is
# another point: it is a neighbor at distance 0, and it counts toward $k$.
#
# ### If you compare with R
#
# OutliersLearn's `lof(data, K, threshold, tutorialMode)` counts the point itself, so its capital
# `K` is our $k + 1$. In this course, $k$ always counts other points only.
# The table above is its example with `K = 3`.
#

# %% [markdown]
# ## Your turn, on paper
#
# Put your student id into the next cell and run it. It picks five points, A to E, that are yours.

# %%
if __name__ == "__main__":
    print(pd.DataFrame(lofcheck.my_data("by_hand", "your id"), list("ABCDE"), ["x", "y"]))


# %% [markdown]
# With $k = 2$ and Manhattan distances, make a table like the one for the seven points.
# Watch for a tie. Then let `by_hand` return your id and your results for A to E, with a number in
# place of each `...`:
#
# ```python
# return {
#     "id": "your id",
#     "cardinals": [..., ..., ..., ..., ...],
#     "densities": [..., ..., ..., ..., ...],
#     "ards": [..., ..., ..., ..., ...],
# }
# ```
#
# Write fractions, such as `5/9`, or decimals rounded to three places. A list earns its points if
# all of it is right, or follows correctly from your own list before it. The check below sees only
# the form of this answer; the values are marked when you hand in. Use your own id, the one on your
# course's class list: work under another's id goes to the instructor for review.

# %%
def by_hand() -> dict[str, object]:
    """Your id, and three lists of five numbers: "id", "cardinals", "densities" and "ards"."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# ## Step 1: distances
#
# Now teach the computer. `points` has one row for each of $n$ points, and any number of columns,
# from one upward. Return the table of all Manhattan distances, with zeros on its
# diagonal.

# %%
def distance_matrix(points: np.ndarray) -> np.ndarray:
    """Entry [i, j] is the distance between point i and point j, over all columns.

    points (n, columns) -> distances (n, n)
    """
    # YOUR CODE HERE
    raise NotImplementedError()


# %%
if __name__ == "__main__":
    if lofcheck.ready(distance_matrix):
        print(pd.DataFrame(distance_matrix(SEVEN), index=NAMES, columns=NAMES))


# %% [markdown]
# ## Step 2: k-distances
#
# Row $i$ of `distances` holds the distances from point $i$ to every point, itself included. Find
# the distance to its $k$-th nearest *other* point. Equal distances each take a place in the line:
# if the others lie at 1, 2, 2, 2 and 5, the k-distance is 2 for $k$ = 2, 3 and 4.

# %%
def k_distances(distances: np.ndarray, k: int) -> np.ndarray:
    """Each point's distance to its k-th nearest other point, for k from 1 to n - 1.

    distances (n, n), k -> radii (n,)
    """
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# ## Step 3: neighborhoods
#
# Each point now has a radius, its k-distance. Neighborhoods differ in size, so we store them as a
# **mask**: an $n \times n$ array of Booleans (`True` and `False`, not 1 and 0), in which **row**
# $i$ marks the neighbors of point $i$. For points at 0, 1, 2 and 5 on a line, with $k = 1$:
#
# | | radius | 0 | 1 | 2 | 5 |
# |---|---|---|---|---|---|
# | neighbors of 0 | 1 | False | **True** | False | False |
# | neighbors of 1 | 1 | **True** | False | **True** | False |
# | neighbors of 2 | 1 | False | **True** | False | False |
# | neighbors of 5 | 3 | False | False | **True** | False |
#
# Each radius is one of the numbers in its row of `distances`, so compare with no tolerance.

# %%
def neighborhoods(distances: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Entry [i, j] is True if j is not i itself, and is at most radii[i] away from it.

    distances (n, n), radii (n,) -> neighbors (n, n), Boolean
    """
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# ## Step 4: cardinals
#
# Count each point's neighbors. For the mask above, the answer is 1, 2, 1, 1.

# %%
def cardinals(neighbors: np.ndarray) -> np.ndarray:
    """The number of neighbors of each point.

    neighbors (n, n), Boolean -> cardinals (n,)
    """
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# **Question 1.** Four points lie on a line, at 0, 2, 4 and 5, and $k = 1$. A classmate
# finds ties a nuisance: "I keep exactly $k$ neighbors. In a tie, I take the row that comes first."
#
# Work out the ARD of the point at 2 under your classmate's rule, once with the rows in the order
# 0, 2, 4, 5 and once in the order 5, 4, 2, 0. Then work it out under our rule. Use the results, and
# a threshold of 0.6, to explain in two or three sentences why we keep all tied points.
#
# *Rubric: the classmate's ARD in the first order (1); the classmate's ARD in the second order (1); the ARD under our rule (1); the argument (1). In all, 4 points.*

# %% [markdown] question="why_ties"
# YOUR ANSWER HERE

# %% [markdown]
# ## Step 5: densities
#
# $$\text{density}(p) = \frac{1}{\text{mean distance from } p \text{ to the points of } N(p)}$$
#
# Notice that this function is not told $k$. Why does it not need to be?

# %%
def densities(distances: np.ndarray, neighbors: np.ndarray) -> np.ndarray:
    """One over the mean distance from each point to its neighbors.

    distances (n, n), neighbors (n, n) -> density (n,)
    """
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# ## Step 6: average relative densities
#
# $$\text{ARD}(p) = \frac{\text{density}(p)}{\text{mean density of the points of } N(p)}$$
#
# This is the step that makes the method *local*: each point is measured against its own neighbors.

# %%
def average_relative_densities(density: np.ndarray, neighbors: np.ndarray) -> np.ndarray:
    """Each point's density, divided by the mean density of its neighbors.

    density (n,), neighbors (n, n) -> ards (n,)
    """
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# ## Step 7: flags
#
# A score becomes a decision. Return one Boolean for each point. An ARD exactly at the threshold is
# not below it, and here too the comparison is exact.

# %%
def flag_outliers(ards: np.ndarray, threshold: float) -> np.ndarray:
    """True for each point whose ARD is strictly below the threshold.

    ards (n,), threshold -> flags (n,), Boolean
    """
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# ---
#
# **The core ends here.** The rest of this lab is for home.

# %% [markdown]
# ## Step 8: the picture
#
# Draw a marker for every point on the matplotlib axes `ax`, as `ax.scatter` does and `plt.scatter`
# does not. The first column runs across and the second upward. There are at least two columns;
# ignore any others. Give all unflagged points one color, and the flagged ones another. There may be
# no flagged point at all.
#
# Only places and colors are marked. Your readers will thank you for a legend, and for a second
# marker shape, since not everyone can tell colors apart.

# %%
def plot_outliers(ax: Axes, points: np.ndarray, flags: np.ndarray) -> None:
    """Draw each point on `ax` where it lies, with the outliers in another color.

    ax, points (n, 2 or more), flags (n,) -> nothing
    """
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# ## Step 9: all together
#
# Chain steps 1 to 6. Return a pandas DataFrame with one row for each point, in the given order,
# and the columns `cardinal`, `density` and `ard`.
#
# The same arrays now pass through several functions. If one of yours writes into its argument, say
# to put infinity on the diagonal, the next one sees the change. Let it work on a `.copy()`.

# %%
def simplified_lof(points: np.ndarray, k: int) -> pd.DataFrame:
    """The cardinal, density and ARD of each point.

    points (n, columns), k -> DataFrame with n rows and the columns cardinal, density, ard
    """
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# ## Look at what you built
#
# First the seven points. Compare the result with the table that we worked out by hand.

# %%
if __name__ == "__main__":
    if lofcheck.ready(simplified_lof, flag_outliers, plot_outliers):
        seven_table = simplified_lof(SEVEN, 2).set_axis(NAMES)
        print(seven_table.round(3))
        plt.figure(figsize=(5, 3.5))
        plot_outliers(plt.gca(), SEVEN, flag_outliers(seven_table["ard"].to_numpy(), 0.5))
        plt.show()

# %% [markdown]
# Now back to the city and the farmland of the first picture. The next cell flags points in two
# ways: on the left if their *density* is no higher than P's, which is the strictest cutoff that
# still catches P, and on the right if their *ARD* is below 0.5. **Predict** both pictures first.

# %%
if __name__ == "__main__":
    CITY = [(x, y) for x in (0, 0.5, 1, 1.5) for y in (4, 4.5, 5, 5.5)]
    FARMS = [(x, y) for x in (9, 13, 17) for y in (1, 5, 9)]
    REGION = np.array([*CITY, *FARMS, (3.5, 5)])
    P, Q = 25, 20  # their rows in REGION

    if lofcheck.ready(simplified_lof, flag_outliers, plot_outliers):
        region_table = simplified_lof(REGION, 3)
        print(region_table.loc[[P, Q]].set_axis(["P", "Q"]).round(3))
        by_density = (region_table["density"] <= region_table["density"][P]).to_numpy()
        by_ard = flag_outliers(region_table["ard"].to_numpy(), 0.5)
        left, right = plt.subplots(1, 2, figsize=(9, 3), layout="constrained")[1]
        plot_outliers(left, REGION, by_density)
        plot_outliers(right, REGION, by_ard)
        left.set_title("density no higher than P's")
        right.set_title("ARD below 0.5")
        plt.show()

# %% [markdown]
# **Question 2.** With $k = 3$, P has a density of 0.421 and an ARD of
# 0.232, while Q has a density of 0.250 and an ARD of
# 1.000. Answer each part in one to three sentences, with reasons.
#
# 1. Why does no cutoff on the density flag P alone? And why is P's ARD so much lower than Q's,
#    although P is the denser of the two?
# 2. The coordinates were in kilometers, and someone converts them all to meters. What happens to
#    the densities, and what to the ARDs? Argue from the formulas.
#
# *Rubric: why no density cutoff works (1); why the two ARDs differ (1); the densities in meters, with a reason (1); the ARDs in meters, with a reason (1). In all, 4 points.*

# %% [markdown] question="why_relative"
# YOUR ANSWER HERE

# %% [markdown]
# ## Before you hand in
#
# Restart the kernel, run all cells, and read the summary. Check that you have answered both
# questions, then save.
#
# Our density rests on raw distances, so one very close neighbor can make it jump. In lab 2 you
# steady it, and arrive at the LOF that Breunig, Kriegel, Ng and Sander published in 2000.

# %%
if __name__ == "__main__":
    lofcheck.summary()
