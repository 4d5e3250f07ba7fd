# %% [markdown]
# # Lab 3: Break it
#
# Your code from labs 1 and 2 passed every check. It is probably still wrong, and so are published
# libraries. Real data is written in decimals, repeats itself and has gaps. Today you first make
# LOF survive such data, and then change sides: you earn marks by making other programs fail.
#
# **After this lab you can**
#
# - explain how rounding breaks a tie, and decide ties exactly;
# - say when a density is infinite, and score such data without a NaN;
# - refuse bad input with a message that helps;
# - turn the description of a bug into a small input that exposes it.
#
# **Time.** The *core*, parts 1 and 2, is meant for one class meeting: an estimated 80 minutes. The
# rest, parts 3 and 4, is for home: an estimated two hours. Both count.
#
# The automatic checks give {{ points.automatic }} points, and the written answers give
# {{ points.written }}.
#
# **How to work.** Fill in each function and run the check below it. `lofcheck.hint(f)` gives up
# to three hints, and `lofcheck.example(f)` returns the arguments of the case that you get wrong.
# Grading adds larger cases of the same kinds. Keep labs 1 and 2 open, since you will reuse your own
# code: paste it into this notebook, and do not import it. Helpers and imports may stand in any
# cell, and you may use any installed library, unless a step says otherwise. Arguments are NumPy
# arrays, and `points` has one point in each row. Numbers must agree to 9 digits, so do not round a
# score or add an epsilon. A call may take {{ limits.call_cpu_seconds }} seconds of processor time.
#
# **Distance is Manhattan distance throughout this lab**, for LOF as well as ARD. As a reminder:
#
# | Term | Definition |
# |---|---|
# | $k$-distance of $p$ | the distance from $p$ to its $k$-th nearest *other* point |
# | $N(p)$, cardinal | every other point within that distance, ties included, and their number |
# | density, ARD | 1 / mean distance to $N(p)$, and that divided by the mean density of $N(p)$ |
# | reach$(p, o)$ | the larger of the $k$-distance of $o$ and the distance from $p$ to $o$ |
# | LRD, LOF | 1 / mean reach to $N(p)$, and the mean LRD of $N(p)$ divided by that |

# %%
import lofcheck
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

# %% [markdown]
# ## 1. Ties lost to rounding
#
# **Predict.** Take the points 0.1, 0.2 and 0.3, with $k = 1$. How many neighbors has the middle
# one on paper? How many will your code from lab 1 find? Decide, then run the cell.

# %%
pd.Series({"0.2 - 0.1": 0.2 - 0.1, "0.3 - 0.2": 0.3 - 0.2}).map("{:.20f}".format).to_frame("gap")

# %% [markdown]
# A float is a binary fraction, and 0.1 has no exact binary form, just as 1/3 has no exact decimal
# form. The error is in the 17th digit, which would not matter in a sum. But "is this point within
# the radius?" is a yes or no question, and the error changes the answer: a whole neighbor is lost.
#
# ![On paper, 0.1 and 0.3 are both neighbors of 0.2. In floats, 0.1 falls just outside the
# radius.](figures/lab3-rounding.png)
#
# We take the right answer to be that of **exact arithmetic on the decimals as written**. Floats
# hold every whole number up to $2^{53} \approx 9 \times 10^{15}$ exactly, and add and subtract
# them exactly. So do as banks do, and count in cents.
#
# ### Step 1: `whole_units`
#
# Every coordinate was written with at most `places` decimals. Express it as a whole number of
# units of $10^{-\text{places}}$: with `places = 2`, 1.25 becomes 125 and -3 becomes -300. Return
# an array of the same shape, of integers or floats. Here the values must be **exactly** right:
# 124.99999999999999 is not 125. `places` is from 0 to 9, and results have up to 14 digits.


# %% step="whole_units"
def whole_units(points: np.ndarray, places: int) -> np.ndarray:
    """The (n, d) coordinates as exact whole numbers of units of 10**-places."""
    ### BEGIN SOLUTION
    return np.array(np.rint(points * 10**places), dtype=np.int64)
    ### END SOLUTION


# %% [markdown] hints="whole_units"
# 1. Print 0.29 * 100 and 0.07 * 100. How far is each from the number that you want?
# 2. After scaling, each value is very near its whole number, but it may lie on either side.
# 3. Scale by the power of ten, then round to the nearest whole number. Converting to int does not
#    round: it cuts off. If you convert afterwards, use 64 bits.

# %% [markdown]
# ### Step 2: `exact_cardinals`
#
# Return the cardinal of each point as exact arithmetic would find it, using step 1 and your code
# from lab 1. Every true tie must be kept, and **no false tie** may appear: distances that differ in
# the last written place are different. The cases include copies of a point, negative values,
# nanometers and timestamps such as 1700000000.1, with the same limits as in step 1.


# %% step="exact_cardinals"
def exact_cardinals(points: np.ndarray, k: int, places: int) -> np.ndarray:
    """The (n,) sizes of the Manhattan neighborhoods of points with at most `places` decimals."""
    ### BEGIN SOLUTION
    units = whole_units(points, places)
    distances = np.abs(units[:, None] - units).sum(axis=2)
    radii = np.sort(distances, axis=1)[:, k]
    return np.asarray((distances <= radii[:, None]).sum(axis=1) - 1)
    ### END SOLUTION


# %% [markdown] hints="exact_cardinals"
# 1. If every coordinate is multiplied by 100, does any point get different neighbors?
# 2. Your code from lab 1 is already exact when its input is whole numbers. It needs no tolerance.
# 3. Change the unit with step 1 before any distance is computed, then apply your own steps from
#    lab 1. Copy them into this notebook, since the grader does not see your other one.

# %% [markdown]
# **Look.** How common are ties? Here are 300 random points, recorded ever more precisely. Before
# you run the cell, guess the share of points that have a tie when two decimals are kept.

# %%
if lofcheck.ready(exact_cardinals):
    readings = np.random.default_rng(0).normal(size=(300, 2))
    tied = [100 * np.mean(np.array(exact_cardinals(readings.round(p), 5, p)) > 5) for p in range(5)]
    _, ax = plt.subplots(figsize=(6, 2.5))
    ax.bar_label(ax.bar(range(5), tied), fmt="%.0f%%")
    ax.set(xlabel="decimals recorded", ylabel="% of points with a tie", ylim=(0, 115))
    plt.show()

# %% [markdown]
# **Question 1.** A colleague skips the change of unit, and counts a point as a neighbor when its
# distance is at most `radius + 1e-9`. Give three points on a line for which this invents a tie,
# and three for which it still loses one, both with $k = 1$. Why can no fixed tolerance be right?

# %% [markdown] question="why_no_tolerance"
# **False tie.** Any data finer than the tolerance: for 0, 1e-10, 3e-10, every point is within 1e-9
# of every other, so all cardinals are 2 where they should be 1.
#
# **Lost tie.** Large coordinates: for 1700000000.1, 1700000000.2, 1700000000.3, the two gaps come
# out about 2e-7 apart, far more than the tolerance.
#
# **Reason.** Rounding error grows with the size of the coordinates, while the smallest real
# difference depends on the unit and precision of the data. A tolerance must lie between the two,
# and both vary from one data set to the next.
#
# Rubric:
# - `false_tie` (1) an example of an invented tie
# - `lost_tie` (1) an example of a lost tie
#   It needs coordinates of about 1e7 or more, and not every such triple works. Run it if in doubt.
# - `reason` (1) why no fixed tolerance is right
#   "Floats are inexact" alone earns nothing.

# %% [markdown]
# ## 2. Infinite densities
#
# A sensor sticks and reports the same value again and again. A copy of $p$ is another point, at
# distance 0. With enough copies, the whole neighborhood of $p$ lies at distance 0, and its density
# is $1/0 = \infty$. Call such a group of copies a **pile**.
#
# **By hand.** With $k = 2$, find the $k$-distance of the point 0 in the data 0, 0, 1, 3. Then do
# the same for 0, 0, 0, 1, 3. How many times must a point occur to form a pile?
#
# ### Step 3: `piled_up`
#
# Flag every point whose density is infinite. Return Booleans, not 0 and 1. Copies are equal in
# every column, exactly: points that are merely very close have a large, finite density.


# %% step="piled_up"
def piled_up(points: np.ndarray, k: int) -> np.ndarray:
    """An (n,) Boolean array: True for each point of infinite density."""
    ### BEGIN SOLUTION
    occurrences: np.ndarray = (points[:, None] == points).all(axis=2).sum(axis=1)
    return occurrences > k
    ### END SOLUTION


# %% [markdown] hints="piled_up"
# 1. A density is infinite exactly when the k-distance is 0. When does that happen?
# 2. The k nearest other points must all be copies. How often does the point then occur in all?
# 3. For each row, count the rows that equal it in every column, and compare the count with k.
#    Mind whether your count includes the row itself.

# %% [markdown]
# Infinity is a perfectly good float. NaN, "not a number", is the dangerous one: it spreads through
# every sum, and it is never above a threshold, so an outlier that scores NaN is silently missed.
# **Predict** each result, then run the cell.

# %%
inf = float("inf")
print(f"{inf + 5 = }\n{5 / inf = }\n{inf / 5 = }\n{inf / inf = }\n{0 * inf = }")
print(f"{(inf / inf > 1.5) = }")

# %% [markdown]
# The definition of LOF has nothing to say about $\infty / \infty$, so we need a rule. This is the
# one that the data mining toolkit ELKI follows:
#
# | The point | Its LOF | Because |
# |---|---|---|
# | has infinite LRD | 1 | it is exactly as dense as its neighbors, which are its copies |
# | has finite LRD, and a neighbor with infinite LRD | `inf` | the mean around it is infinite |
# | any other | as in lab 2 | a pile elsewhere is none of its business |
#
# ![Three copies of a point score 1, the point beside them scores infinity, and a distant group
# keeps its ordinary scores.](figures/lab3-pile.png)
#
# ### Step 4: `robust_scores`
#
# Start from your own `lof_scores` of lab 2, and make it follow the table. Some entries of `lrd`
# may be `inf`, and others finite but huge. Row $i$ of the Boolean mask `neighbors` marks $N(i)$.
# The result holds no NaN, and no large number in place of `inf`. NumPy's warnings cost no marks.


# %% step="robust_scores"
def robust_scores(lrd: np.ndarray, neighbors: np.ndarray) -> np.ndarray:
    """The (n,) LOF scores, from (n,) LRDs that may be infinite and the (n, n) mask."""
    ### BEGIN SOLUTION
    around = np.array([lrd[row].mean() for row in neighbors])
    scores = np.ones(len(lrd))
    np.divide(around, lrd, out=scores, where=np.isfinite(lrd))
    return scores
    ### END SOLUTION


# %% [markdown] hints="robust_scores"
# 1. Two of the five operations in the cell above give NaN. Where could your code meet each one?
# 2. One is the final division, for a point in a pile. The other can strike a point far from any
#    pile, if the densities of points outside its neighborhood take part in the arithmetic.
# 3. Keep the other points' densities out of the arithmetic altogether. Then give the points of
#    infinite LRD their score by rule. The second row of the table takes care of itself.

# %% [markdown]
# **Question 2.** A shop records the price of each sale. It has 500 sales at exactly 9.99, one at
# 10.00, one at 950.00, and hundreds at prices from 20 to 60, none more than 3 times. With
# $k = 20$, which of the two single sales gets the higher LOF, and why? Is that useful? Propose one
# remedy, and say what it costs.

# %% [markdown] question="beside_a_pile"
# **Ranking.** The sale at 10.00 has the pile as its neighbors, so its LOF is infinite. The sale at
# 950.00 has neighbors of finite density near 60, so its LOF is large but finite. The harmless sale
# outranks the real anomaly, which is not useful.
#
# **Remedies and their costs.** Merge copies before scoring, or count only distinct places toward
# $k$: this loses how common a price is. Raise $k$ to 500 or more: the score is no longer local. Put
# a floor under the distances, such as one cent: the floor is a new parameter that depends on the
# unit. Add noise: results depend on chance.
#
# Rubric:
# - `ranking` (1) the ranking, with its reason
# - `remedy` (1) a remedy that works
#   Any one. A tiny epsilon is none: it turns infinity into a huge number and leaves the ranking as
#   it is.
# - `cost` (1) its cost

# %% [markdown]
# ---
#
# **The core ends here.** The rest of this lab is for home.

# %% [markdown]
# ## 3. Input checks
#
# Give most hand-written LOF code a missing value, or $k = 0$, and it returns an array as if
# nothing had happened. An error is better than a wrong answer, and the best error says what to fix.
#
# ### Step 5: `checked_points`
#
# Write the gate that would stand in front of your `lof`. `points` is an array of floats with
# $n \ge 2$ rows. `k` is an `int`, or a float such as 1.5. No case has both of the faults below.
#
# | Input | What to do |
# |---|---|
# | a coordinate is NaN or infinite | raise `ValueError`, naming the first such row, as in `row 2` |
# | `k` is not a whole number from 1 to $n - 1$ | raise `ValueError`, with the range: `1 to 3` |
# | a flat array of shape `(n,)` | check it like any other, as $n$ points in one column |
# | all is well | return the points, with shape `(n, d)` |
#
# Count rows from 0. The message must contain the words shown, with the right numbers, and the rest
# of it is up to you. Copies of a point are good input.


# %% step="checked_points"
def checked_points(points: np.ndarray, k: int) -> np.ndarray:
    """The points with shape (n, d), or a ValueError that says what is wrong."""
    ### BEGIN SOLUTION
    n = len(points)
    table = points.reshape(n, -1)
    for row, point in enumerate(table):
        if not np.isfinite(point).all():
            raise ValueError(f"row {row} holds NaN or infinity: fill it in or drop it")
    if k not in range(1, n):
        raise ValueError(f"k must be a whole number from 1 to {n - 1}, not {k}")
    return table
    ### END SOLUTION


# %% [markdown] hints="checked_points"
# 1. Settle the shape first, so that the other checks need only handle one kind of array.
# 2. NaN is not equal to anything, even itself. NumPy has one function that rules out NaN and both
#    infinities. And k can be wrong in three ways: too small, too large or not whole.
# 3. Reshape to n rows. Find the first row that is not all finite, and put its number into the
#    message with an f-string. Do the same for the range of k, and then return the array.

# %% [markdown]
# ## 4. Break other programs
#
# A bug report is only as good as its example. Each step below describes a program that has **one
# fault and is otherwise right**, and you return a small input that exposes it.
#
# Put your student id into the next cell and run it. It picks two numbers, P and Q, that are yours
# for all five steps.

# %%
print(lofcheck.my_data("break_row_order", "your id") or "")

# %% [markdown]
# Each answer has this form, here for P = 120 and Q = 470:
#
# ```python
# return {"id": "your id", "points": [(120, 0), (470, 1), (900, 7)], "k": 1}
# ```
#
# Points on a line may be plain numbers, as in `"points": [120, 470, 900]`. Use your own id, the one
# on your course's class list: work under another's id goes to the instructor for review.
#
# **Rules for counterexamples**
#
# - Your first point has P as its first coordinate, and your second has Q. We call these points P
#   and Q. You may change the unit, by multiplying both numbers by one power of ten.
# - Q is a neighbor of P.
# - Use at most 8 points with at most 3 columns, and a whole $k$ from 1 to $n - 1$.
# - No point occurs more than $k$ times, so that every density is finite.
# - Each coordinate is 0, or between `1e-15` and `1e15` in size. Ties are decided exactly.
#
# The fault must show **at P**. Except in step 9, there are two levels, each with its own points.
# Aim for the second:
#
# - **scores**: the fault changes the score of P by more than 0.01;
# - **verdicts**: besides that, P is an outlier one way and not the other. An outlier has LOF
#   strictly above 1.5, or ARD strictly below 0.5.
#
# **Here `lofcheck` checks only that you keep the rules.** The grader runs the faulty program when
# you hand in. Convince yourself first: work on paper, or plant the fault in a copy of your own code
# in a new cell. Three to five points are enough for every step. It is easiest to find an example
# with small numbers, and then to stretch and move it onto your P and Q.
#
# ### Step 6: `break_row_order`
#
# This program computes LOF from **exactly $k$** neighbors of each point. Of several tied points, it
# keeps those in the earliest rows. (scikit-learn's `LocalOutlierFactor` also keeps exactly $k$, and
# makes no promise about which.) Find points for which the LOF of P changes
# when the rows are given **in reverse order**.
#
# ![Point B lies midway between A and C. With the rows in the order A, B, C the program keeps A, and
# in the order C, B, A it keeps C.](figures/lab3-row-order.png)
#
# The three points in the picture are not yet a counterexample. Work out why.


# %% step="break_row_order"
def break_row_order() -> dict[str, object]:
    """Points and a k for which reversing the rows changes the program's LOF."""
    ### BEGIN SOLUTION
    return {"id": "sample", "points": [10, 18, 2, 20], "k": 1}
    ### END SOLUTION


# %% [markdown] hints="break_row_order"
# 1. The program has a choice only where there is a tie. In the picture, why does the choice between
#    A and C make no difference to B?
# 2. The score of B depends on the density of the neighbor that is kept.
# 3. Put P midway, and use one more point to make one of the tied neighbors much denser than the
#    other. Work out the LOF of P for each choice, and aim for one on each side of 1.5.

# %% [markdown]
# ### Step 7: `break_epsilon`
#
# scikit-learn avoids infinite densities by adding a small constant:
#
# $$\text{LRD}(p) = \frac{1}{\text{mean reach} + 10^{-10}}$$
#
# That looks harmless. Find points for which its LOF differs from the definition's. Your input must
# have **no tie** at any $k$-distance (every cardinal is $k$), so that only the epsilon is to blame.
#
# If you have scikit-learn, try your answer on the real thing:
#
# ```python
# from sklearn.neighbors import LocalOutlierFactor
#
# answer = break_epsilon()
# points = np.reshape(answer["points"], (len(answer["points"]), -1))
# model = LocalOutlierFactor(n_neighbors=answer["k"], metric="manhattan")
# print(-model.fit(points).negative_outlier_factor_)
# ```


# %% step="break_epsilon"
def break_epsilon() -> dict[str, object]:
    """Points and a k, without ties, for which the epsilon changes LOF."""
    ### BEGIN SOLUTION
    return {"id": "sample", "points": [10e-13, 18e-13, 19e-13], "k": 1}
    ### END SOLUTION


# %% [markdown] hints="break_epsilon"
# 1. What happens to the true LOF when you change the unit from meters to kilometers?
# 2. The constant is small only in comparison with something. With what?
# 3. Make P a clear outlier, with no tie, and shrink the points until the constant is much larger
#    than every distance. What do all the LRDs become?

# %% [markdown]
# ### Step 8: `break_columns`
#
# The faults of steps 8 to 10 are all in version 1.0.0 of the R package OutliersLearn, whose ARD you
# built in lab 1. Give $k$ as we count it, without the point itself: R's `K` is $k + 1$.
#
# The package accepts any number of columns, and **reads only the first two**. Find points for which
# its ARD differs from the definition's.


# %% step="break_columns"
def break_columns() -> dict[str, object]:
    """Points and a k for which ignoring the third column changes ARD."""
    ### BEGIN SOLUTION
    return {"id": "sample", "points": [(10, 0, 72), (18, 0, 0), (26, 0, 0)], "k": 1}
    ### END SOLUTION


# %% [markdown] hints="break_columns"
# 1. The program sees only the shadow that your points cast on the first two columns.
# 2. Can a point look ordinary in the shadow, and yet be far from all the others?
# 3. Space a few points evenly in the first two columns, and move P alone a long way in the
#    third. Check its ARD both ways.

# %% [markdown]
# ### Step 9: `break_last_row`
#
# To find a cardinal, the package sorts the point's distances, goes to the $k$-th other point, and
# **steps on while the next distance is the same**. It never asks whether there is a next distance,
# and crashes when there is none. With $k = n - 1$ that is too easy. Make it crash at P with
# **at least 5 points, and $k$ = 1 or 2**.


# %% step="break_last_row"
def break_last_row() -> dict[str, object]:
    """At least 5 points, and k = 1 or 2, for which the search runs past the last distance."""
    ### BEGIN SOLUTION
    return {"id": "sample", "points": [(10, 0), (18, 0), (2, 0), (10, 8), (10, -8)], "k": 1}
    ### END SOLUTION


# %% [markdown] hints="break_last_row"
# 1. One point is enough to crash the program. What must its sorted distances look like?
# 2. From its k-th neighbor on, all other points are equally far from it.
# 3. A line has only two places at a given distance from a point. How many has a plane?

# %% [markdown]
# ### Step 10: `break_own_neighbor`
#
# The package gets each density and each cardinal right. But having sorted the distances, it no
# longer knows whose they are. To add up the densities around $p$, it takes **every row whose
# distance from $p$ equals that of some neighbor**, each row once, and divides the sum by the true
# cardinal. Find points for which its ARD differs from the definition's.


# %% step="break_own_neighbor"
def break_own_neighbor() -> dict[str, object]:
    """Points and a k for which looking up neighbors by their distance changes ARD."""
    ### BEGIN SOLUTION
    return {"id": "sample", "points": [10, 18, 10, 19, 20], "k": 2}
    ### END SOLUTION


# %% [markdown] hints="break_own_neighbor"
# 1. Just one row can be as far from p as a neighbor is, without being a neighbor. Which?
# 2. When p has a copy, its own density slips into the sum, and its ARD comes out too low.
# 3. With k = 2, give P a copy, and make Q the near end of a tight group. Write both ARDs of P in
#    terms of the group's spacing, and choose that so that 0.5 lies between them.

# %% [markdown]
# **Question 3.** You found these bugs because they were described to you. Now suppose that you have
# a LOF program, no description, and no correct program to compare it with. Name two changes to the
# *input* whose effect on the scores you know in advance. For each, say what must happen to the
# scores, which fault from part 4 it can reveal, and what the test data must be like to reveal it.

# %% [markdown] question="without_a_reference"
# Any two of these, or another that holds.
#
# - **Reorder the rows:** each point keeps its score. This reveals the program that keeps exactly
#   $k$ neighbors, on data with ties between neighbors of different density, such as whole numbers.
# - **Multiply all coordinates by a constant:** the scores stay. This reveals the epsilon, if the
#   constant brings the distances down to about 1e-10, and the scores are not all 1 to begin with.
# - **Reorder the columns, or put constant columns in front:** the scores stay. This reveals the
#   program that reads two columns, on data that then varies in a third.
#
# Rubric:
# - `first_change` (1) one change, with its effect
#   Shifting or mirroring the points counts. Adding a point or a copy has no effect that is known in
#   advance.
# - `first_fault` (1) a fault that it reveals, with suitable data
#   Shifting and mirroring reveal no fault of part 4.
# - `second_change` (1) another change, with its effect
# - `second_fault` (1) a fault that this one reveals, with suitable data

# %% [markdown]
# ## Before you hand in
#
# Restart the kernel, run all cells, read the summary and save. For steps 6 to 10, the summary tells
# you only that your input keeps the rules.

# %%
lofcheck.summary()
