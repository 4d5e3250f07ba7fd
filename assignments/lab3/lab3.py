# %% [markdown]
# This is the lab as a script. It has no check cells: run `pytest -x` in this folder.
# For a hint, run `python -c "import lofcheck; lofcheck.hint('whole_units', 1)"`, then 2 and 3.
# Running the script itself shows the demonstrations. Write your written answers as comments,
# in place of their placeholders, and hand in this file.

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
# The automatic checks give 38 points, and the written answers give
# 10.
#
# **How to work.** Fill in each function and run the check below it. `lofcheck.hint(f)` gives up
# to three hints, and `lofcheck.example(f)` returns the arguments of the case that you get wrong.
# Grading adds larger cases of the same kinds. Keep labs 1 and 2 open, since you will reuse your own
# code: paste it into this notebook, and do not import it. Helpers and imports may stand in any
# cell, and you may use any installed library, unless a step says otherwise. Arguments are NumPy
# arrays, and `points` has one point in each row. Numbers must agree to 9 digits, so do not round a
# score or add an epsilon. A call may take 3 seconds of processor time.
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
if __name__ == "__main__":
    pd.Series({"0.2 - 0.1": 0.2 - 0.1, "0.3 - 0.2": 0.3 - 0.2}).map("{:.20f}".format).to_frame("gap")


# %% [markdown]
# A float is a binary fraction, and 0.1 has no exact binary form, just as 1/3 has no exact decimal
# form. The error is in the 17th digit, which would not matter in a sum. But "is this point within
# the radius?" is a yes or no question, and the error changes the answer: a whole neighbor is lost.
#
# (In the notebook, a picture: On paper, 0.1 and 0.3 are both neighbors of 0.2. In floats, 0.1 falls just outside the
# radius.)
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

# %%
def whole_units(points: np.ndarray, places: int) -> np.ndarray:
    """The (n, d) coordinates as exact whole numbers of units of 10**-places."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# ### Step 2: `exact_cardinals`
#
# Return the cardinal of each point as exact arithmetic would find it, using step 1 and your code
# from lab 1. Every true tie must be kept, and **no false tie** may appear: distances that differ in
# the last written place are different. The cases include copies of a point, negative values,
# nanometers and timestamps such as 1700000000.1, with the same limits as in step 1.

# %%
def exact_cardinals(points: np.ndarray, k: int, places: int) -> np.ndarray:
    """The (n,) sizes of the Manhattan neighborhoods of points with at most `places` decimals."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# **Look.** How common are ties? Here are 300 random points, recorded ever more precisely. Before
# you run the cell, guess the share of points that have a tie when two decimals are kept.

# %%
if __name__ == "__main__":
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
#
# *Rubric: an example of an invented tie (1); an example of a lost tie (1); why no fixed tolerance is right (1). In all, 3 points.*

# %% [markdown] question="why_no_tolerance"
# YOUR ANSWER HERE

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

# %%
def piled_up(points: np.ndarray, k: int) -> np.ndarray:
    """An (n,) Boolean array: True for each point of infinite density."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# Infinity is a perfectly good float. NaN, "not a number", is the dangerous one: it spreads through
# every sum, and it is never above a threshold, so an outlier that scores NaN is silently missed.
# **Predict** each result, then run the cell.

# %%
if __name__ == "__main__":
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
# (In the notebook, a picture: Three copies of a point score 1, the point beside them scores infinity, and a distant group
# keeps its ordinary scores.)
#
# ### Step 4: `robust_scores`
#
# Start from your own `lof_scores` of lab 2, and make it follow the table. Some entries of `lrd`
# may be `inf`, and others finite but huge. Row $i$ of the Boolean mask `neighbors` marks $N(i)$.
# The result holds no NaN, and no large number in place of `inf`. NumPy's warnings cost no marks.

# %%
def robust_scores(lrd: np.ndarray, neighbors: np.ndarray) -> np.ndarray:
    """The (n,) LOF scores, from (n,) LRDs that may be infinite and the (n, n) mask."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# **Question 2.** A shop records the price of each sale. It has 500 sales at exactly 9.99, one at
# 10.00, one at 950.00, and hundreds at prices from 20 to 60, none more than 3 times. With
# $k = 20$, which of the two single sales gets the higher LOF, and why? Is that useful? Propose one
# remedy, and say what it costs.
#
# *Rubric: the ranking, with its reason (1); a remedy that works (1); its cost (1). In all, 3 points.*

# %% [markdown] question="beside_a_pile"
# YOUR ANSWER HERE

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

# %%
def checked_points(points: np.ndarray, k: int) -> np.ndarray:
    """The points with shape (n, d), or a ValueError that says what is wrong."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# ## 4. Break other programs
#
# A bug report is only as good as its example. Each step below describes a program that has **one
# fault and is otherwise right**, and you return a small input that exposes it.
#
# Put your student id into the next cell and run it. It picks two numbers, P and Q, that are yours
# for all five steps.

# %%
if __name__ == "__main__":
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
# (In the notebook, a picture: Point B lies midway between A and C. With the rows in the order A, B, C the program keeps A, and
# in the order C, B, A it keeps C.)
#
# The three points in the picture are not yet a counterexample. Work out why.

# %%
def break_row_order() -> dict[str, object]:
    """Points and a k for which reversing the rows changes the program's LOF."""
    # YOUR CODE HERE
    raise NotImplementedError()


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

# %%
def break_epsilon() -> dict[str, object]:
    """Points and a k, without ties, for which the epsilon changes LOF."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# ### Step 8: `break_columns`
#
# The faults of steps 8 to 10 are all in version 1.0.0 of the R package OutliersLearn, whose ARD you
# built in lab 1. Give $k$ as we count it, without the point itself: R's `K` is $k + 1$.
#
# The package accepts any number of columns, and **reads only the first two**. Find points for which
# its ARD differs from the definition's.

# %%
def break_columns() -> dict[str, object]:
    """Points and a k for which ignoring the third column changes ARD."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# ### Step 9: `break_last_row`
#
# To find a cardinal, the package sorts the point's distances, goes to the $k$-th other point, and
# **steps on while the next distance is the same**. It never asks whether there is a next distance,
# and crashes when there is none. With $k = n - 1$ that is too easy. Make it crash at P with
# **at least 5 points, and $k$ = 1 or 2**.

# %%
def break_last_row() -> dict[str, object]:
    """At least 5 points, and k = 1 or 2, for which the search runs past the last distance."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# ### Step 10: `break_own_neighbor`
#
# The package gets each density and each cardinal right. But having sorted the distances, it no
# longer knows whose they are. To add up the densities around $p$, it takes **every row whose
# distance from $p$ equals that of some neighbor**, each row once, and divides the sum by the true
# cardinal. Find points for which its ARD differs from the definition's.

# %%
def break_own_neighbor() -> dict[str, object]:
    """Points and a k for which looking up neighbors by their distance changes ARD."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# **Question 3.** You found these bugs because they were described to you. Now suppose that you have
# a LOF program, no description, and no correct program to compare it with. Name two changes to the
# *input* whose effect on the scores you know in advance. For each, say what must happen to the
# scores, which fault from part 4 it can reveal, and what the test data must be like to reveal it.
#
# *Rubric: one change, with its effect (1); a fault that it reveals, with suitable data (1); another change, with its effect (1); a fault that this one reveals, with suitable data (1). In all, 4 points.*

# %% [markdown] question="without_a_reference"
# YOUR ANSWER HERE

# %% [markdown]
# ## Before you hand in
#
# Restart the kernel, run all cells, read the summary and save. For steps 6 to 10, the summary tells
# you only that your input keeps the rules.

# %%
if __name__ == "__main__":
    lofcheck.summary()
