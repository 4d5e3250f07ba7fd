# %% [markdown]
# This is the lab as a script. It has no check cells: run `pytest -x` in this folder.
# For a hint, run `python -c "import lofcheck; lofcheck.hint('anomaly_ranks', 1)"`, then 2 and 3.
# Running the script itself shows the demonstrations. Write your written answers as comments,
# in place of their placeholders, and hand in this file.

# %% [markdown]
# # Lab 4: Who is right?
#
# Here are six numbers: **1, 2, 3, 7, 8, 12**. Which one is the outlier? Choose now, and put your
# reason into one sentence.
#
# Today four detectors answer that question, and they disagree. None of them has a bug. Each holds
# its own definition of "odd", and to choose a detector is to choose a definition. By the end you
# will be able to:
#
# - say what k-distance, ARD, LOF and Isolation Forest each mean by an outlier;
# - compute exactly what an Isolation Forest estimates, in one dimension;
# - explain why LOF is no model;
# - judge a detector against labels, by ROC AUC and by the precision of its alarms;
# - show how k and the columns' units change the verdict, and defend a choice in a memo.
#
# The six numbers, and the lessons of parts 1 and 3, come from the article "The Machine Learning
# Advent Calendar Day 9: LOF in Excel". `DATA.md` has the credit and license of each dataset.
#
# **Time.** The *core*, parts 1 to 3, is meant for one class meeting: an estimated 80 minutes. The
# rest, parts 4 to 7, is for home: an estimated two hours. Both count.
#
# The automatic checks give 40 points, and the written answers give
# 10.
#
# **How to work.** Write each function, run its cell, then run the check below it.
# `lofcheck.hint(f)` gives up to three hints, and `lofcheck.example(f)` returns the arguments of the
# case that the check shows. Keep the files of this lab in one folder. The detectors' scores are
# ready in `scores.csv`, so you need no code from earlier labs.
#
# **Rules.**
#
# - Each function is marked on its own, on the cases that the check tries and on more of the same
#   kinds, with up to 60 rows. They include ties, and negative and tiny values.
# - Arrays arrive as NumPy arrays of finite numbers. Loops are welcome, and so are lists as results.
# - Results must agree with ours to 9 significant digits, so do not round and do not add an epsilon.
#   Two numbers tie only if they are exactly equal.
# - A function may use the next cell and your earlier functions. Helpers and imports may stand in
#   any cell, and you may use any installed library, unless a step says otherwise. One call may take
#   3 seconds.

# %%
import lofcheck
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

SIX = np.array([1.0, 2.0, 3.0, 7.0, 8.0, 12.0])


def oddness(data: str, k: int) -> pd.DataFrame:
    """Each detector's scores of a dataset. ARD is negated, so that higher is always odder."""
    table = pd.read_csv("scores.csv")
    rows = table[(table["data"] == data) & (table["k"] == k)].reset_index(drop=True)
    if rows.empty:
        choices = {name: ks.unique().tolist() for name, ks in table.groupby("data")["k"]}
        raise ValueError(f"No scores of {data!r} at k = {k}. There are: {choices}")
    columns = [rows["k_distance"], -rows["ard"], rows["lof"], rows["forest"]]
    return pd.concat(columns, axis=1, keys=["k-distance", "-ARD", "LOF", "forest"])


# %% [markdown]
# ## 1. Four detectors, six points
#
# | Detector | A point is odd when | Odd scores are |
# |---|---|---|
# | k-distance | its k-th nearest neighbor is far away | high |
# | ARD (lab 1) | its density is low beside its neighbors' densities | low |
# | LOF (lab 2) | the same, with densities smoothed by reachability | high |
# | Isolation Forest | a few random cuts separate it from all other points | high |
#
# All distances in this lab are Euclidean, those of ARD too, so only the definitions differ. Here
# are the scores at k = 2. (The forest has no k.) We negate ARD throughout, so that a higher score
# is always an odder one.

# %%
if __name__ == "__main__":
    print(oddness("six_points", k=2).set_axis(SIX.astype(int)).rename_axis(columns="point").round(3))


# %% [markdown]
# A k-distance is a length and LOF is a ratio, so 5 in one column and 1.778 in another
# cannot be compared. Their *orders* can. Give each point a rank, as in a race:
#
# $$\text{rank}(p) = 1 + \text{the number of points with a strictly higher score than } p$$
#
# Rank 1 is the oddest. Tied points share the better rank, and the ranks after them are skipped: the
# scores 5, 9, 5, 2 have the ranks 2, 1, 2, 4.
#
# **Write this one yourself.** This step may not call `scipy.stats.rankdata` and `pandas.Series.rank`, under any name.

# %%
def anomaly_ranks(scores: np.ndarray) -> np.ndarray:
    """1 + the number of strictly higher scores, for each score. (n,) -> (n,)"""
    # YOUR CODE HERE
    raise NotImplementedError()


# %%
if __name__ == "__main__":
    if lofcheck.ready(anomaly_ranks):
        scores = oddness("six_points", k=2)
        ranks = {name: list(anomaly_ranks(np.array(column))) for name, column in scores.items()}
        print("Ranks:")
        print(pd.DataFrame(ranks, index=SIX.astype(int)).rename_axis(columns="point"))

# %% [markdown]
# Three detectors put 12 first. LOF puts **7** first. It even finds the point 2, in the middle of
# the tight group, odder than 12. To see why, recall that LOF is the mean LRD of a point's neighbors
# divided by its own. The neighbors of 7 are 3 and 8, and those of 12 are 7 and 8. The LRDs of the
# six points are 2/3, 1/2, 2/3, 1/4, 2/9 and 2/9.
#
# (In the notebook, a picture: Arrows lead from 7 and from 12 to their neighbors.)
#
# **Question 1.** The point 7 has a *higher* LRD than 12, yet LOF finds it odder. Work out both LOF
# scores, and explain the difference. Then say whether LOF is wrong here.
#
# *Rubric: both scores, with the cause of the difference (1); an argued verdict (1). In all, 2 points.*

# %% [markdown] question="why_seven"
# YOUR ANSWER HERE

# %% [markdown]
# ## 2. An Isolation Forest without the dice
#
# An Isolation Forest (Liu, Ting and Zhou, 2008) measures no distances. It plays this game with a
# point $x$:
#
# 1. Cut at a uniformly random place between the smallest and the largest value.
# 2. Keep the side that holds $x$.
# 3. Repeat until $x$ is alone. The number of cuts is the **depth** of $x$.
#
# A point far from the rest is soon alone, so a *low* depth is odd. The forest averages the depth
# over many games, called trees, and turns it into a score that is high for a low depth. With
# several columns, each cut first picks a column at random.
#
# **Predict.** Among 1, 2, 3, 9, the point 9 will have the lowest depth. Are the depths of 1, 2 and
# 3 equal? Decide, then let the computer play.

# %%
if __name__ == "__main__":
    def play(values: np.ndarray, x: float, rng: np.random.Generator) -> int:
        """The number of cuts that isolate x in one game."""
        cuts = 0
        while values.min() < values.max():
            cut = rng.uniform(values.min(), values.max())
            values = values[(values < cut) == (x < cut)]
            cuts += 1
        return cuts


    rng = np.random.default_rng(0)
    four = np.array([1.0, 2.0, 3.0, 9.0])
    for x in four:
        print(f"{x:g}: mean depth {np.mean([play(four, x, rng) for _ in range(2000)]):.2f}")


# %% [markdown]
# They are not equal. One cut can free an end point, but a point in the middle needs a cut on each
# side. On a line we can do without the dice, and find the expected depth exactly.
#
# Sort the values, and call the stretch between two successive values a **gap**. Each cut falls into
# one gap, and no gap is cut twice. So the expected number of cuts is the sum, over all gaps, of the
# chance that the gap is cut during the game.
#
# Take one gap, and look at the whole stretch from $x$ to the gap's *far* end. Cuts outside this
# stretch leave it whole. The first cut inside it settles the matter: either it falls into our gap,
# or it falls nearer to $x$ and our gap is thrown away uncut. That cut is uniform on the stretch, so
#
# $$\text{depth}(x) = \sum_{\text{gaps}}
# \frac{\text{width of the gap}}{\text{distance from } x \text{ to the gap's far end}}$$
#
# (In the notebook, a picture: The points 1, 2, 3, 9, and each gap's chance as seen from 3.)
#
# For $x = 3$ among 1, 2, 3, 9 this is $\tfrac12 + \tfrac11 + \tfrac66 = 2.5$.
#
# **By hand.** Work out the depths of 1 and of 9, and compare them with the games above.
#
# Now write it for any values. They come **in any order**, and your result keeps that order. No cut
# can separate **copies** of a value, so the game ends when only copies of $x$ are left: each copy
# has the depth that the value would have without copies. If all values are equal, every depth is 0.

# %%
def isolation_depths(values: np.ndarray) -> np.ndarray:
    """For each value, the sum over the gaps of width / distance to the far end. (n,) -> (n,)"""
    # YOUR CODE HERE
    raise NotImplementedError()


# %%
if __name__ == "__main__":
    if lofcheck.ready(anomaly_ranks, isolation_depths):
        depths = np.array(isolation_depths(SIX.copy()), dtype=float)
        forest = np.array(oddness("six_points", k=2)["forest"])
        table = {
            "exact depth": depths.round(3),
            "its rank": list(anomaly_ranks(-depths)),
            "forest's rank": list(anomaly_ranks(forest)),
        }
        print(pd.DataFrame(table, index=SIX.astype(int)).rename_axis(columns="point"))

# %% [markdown]
# Your formula and a thousand random trees put the six points in the same order. In it 7, the first
# choice of LOF, comes fifth of six. More trees would not bring the forest any closer to LOF:
# they disagree by definition, and not by chance.
#
# ## 3. LOF is no model
#
# Fit a line to data, and you can throw the data away: a slope and an intercept will answer for any
# new point. A forest keeps its cuts, and can do the same. LOF learns nothing of the kind. A score
# describes how a point stands *among these very points*. Add the single point 6, still at k = 2:
#
# | point | 1 | 2 | 3 | 6 | 7 | 8 | 12 |
# |---|---|---|---|---|---|---|---|
# | LOF before | 0.875 | 1.333 | 0.875 | | **1.778** | 1.062 | 1.062 |
# | LOF after | 0.875 | 1.333 | 0.875 | 0.875 | 1.333 | 0.875 | **2.625** |
#
# The point 12 has not moved, and it has the same neighbors, 7 and 8. Yet it is now the outlier.
#
# Your turn. Put your student id into the next cell and run it. It picks six points, A to F, that
# lie much as these do, far along the line. Only the gaps between them matter.

# %%
if __name__ == "__main__":
    print(pd.DataFrame(lofcheck.my_data("one_more_point", "your id"), list("ABCDEF"), ["x"]))


# %% [markdown]
# Find two numbers. Each is added, on its own, to your six points, and classic LOF is computed on
# all seven with k = 2 and every tied neighbor kept.
#
# - `"rescue"` brings the LOF of D **below 0.95**.
# - `"ripple"` changes the LOF of D by **more than 0.01**, although the new point is **not one of
#   the neighbors of D**.
#
# ```python
# return {"id": "your id", "rescue": ..., "ripple": ...}
# ```
#
# Reason from the neighbors and LRDs, as in part 1. Confirm on paper, or with your `lof` from lab 2,
# which takes the points as one column: shape (7, 1). Whole numbers are enough. **The check sees
# only the form of this answer**, and the two numbers are marked separately after you hand in. If
# you find only one, enter any number for the other. Use your own id, the one on your course's class
# list: work under another's id goes to the instructor for review.

# %%
def one_more_point() -> dict[str, object]:
    """Your id and your two numbers: "id", "rescue" and "ripple"."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# **Question 2.** A colleague writes: "I fitted LOF to last year's transactions. I'll save the
# model, delete the data, and score each new transaction as it arrives. Last year's scores are
# final." Correct both parts of this plan. For the second, trace how adding 6, in the table
# above, reaches the score of 12.
#
# *Rubric: what scoring a new point needs (1); the traced effect (1). In all, 2 points.*

# %% [markdown] question="no_model"
# YOUR ANSWER HERE

# %% [markdown]
# ---
#
# **The core ends here.** The rest of this lab is for home.

# %% [markdown]
# ## 4. Keeping score
#
# To call a detector right we need **labels**: someone must say which points are the ones to find.
# The detector never sees them. We use them afterwards, to judge its scores.
#
# Let every labeled outlier meet every normal point in a contest. The outlier earns 1 if its score
# is higher, **½ if the scores tie**, and 0 otherwise. The average over all contests is the **ROC
# AUC**, the area under the receiver operating characteristic curve:
#
# $$\text{AUC} = \frac{\text{wins} + \tfrac12\,\text{ties}}
# {\text{number of outliers} \times \text{number of normal points}}$$
#
# (In the notebook, a picture: Eight contests: six wins, one tie and one loss.)
#
# Outliers with the scores 9 and 4, against normal points with 1, 3, 4 and 6, have an AUC of
# $6.5 / 8$. A perfect order earns 1, guessing earns 0.5 on average, and a detector that is exactly
# backwards earns 0. `labels` is a Boolean array, true for the outliers, and always has both kinds.
#
# **Write this one yourself.** This step may not call `sklearn.metrics.roc_auc_score` and `sklearn.metrics.roc_curve`, under any name.

# %%
def roc_auc(scores: np.ndarray, labels: np.ndarray) -> float:
    """(wins + ties / 2) / contests, of outliers against normal points. (n,), (n,) -> a number"""
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# AUC judges the whole order. But someone who can inspect only a few points, a **budget**, cares
# about the top of the list alone. Raise an alarm for every point whose rank, as in part 1, is **at
# most the budget**. The **precision** is the share of the alarms that are true outliers.
#
# As in a neighborhood, tied points are all in, so there can be more alarms than the budget. With
# the scores 5, 9, 5, 2 and a budget of 2 there are three. The budget is a whole number from 1 to n.

# %%
def alarm_precision(scores: np.ndarray, labels: np.ndarray, budget: int) -> float:
    """The share of outliers among the points of rank <= budget. (n,), (n,), int -> a number"""
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# ### Where LOF wins
#
# The next dataset has a tight cluster and a loose one, of 100 points each. Eight outliers are
# planted around the tight cluster: four loners, and a gang of four so close together that the plot
# shows them as one triangle, near (-1, -1). All eight are far from the tight cluster *by its
# standards*, though such distances are common in the loose one.
#
# **Predict.** Each detector gets a budget of 8. Where will the alarms of k-distance fall?

# %%
if __name__ == "__main__":
    if lofcheck.ready(anomaly_ranks, roc_auc, alarm_precision):
        clusters = pd.read_csv("two_clusters.csv")
        points, planted = clusters[["x", "y"]].to_numpy(), clusters["outlier"].to_numpy()
        figure, axes = plt.subplots(2, 2, figsize=(9, 7.6), layout="constrained")
        for ax, (name, column) in zip(axes.flat, oddness("two_clusters", k=10).items(), strict=True):
            alarms = np.array(anomaly_ranks(np.array(column))) <= 8
            ax.scatter(*points[~planted].T, s=6, color="gray", label="normal")
            ax.scatter(*points[planted].T, s=18, marker="^", color="black", label="planted")
            ax.scatter(*points[alarms].T, s=110, facecolor="none", edgecolor="#d55e00", label="alarm")
            auc = roc_auc(np.array(column), planted.copy())
            precision = alarm_precision(np.array(column), planted.copy(), 8)
            ax.set(title=f"{name}: AUC {auc:.3f}, precision {precision:.2f}", aspect="equal")
        axes[0, 0].legend(loc="lower left")
        plt.show()

# %% [markdown]
# This is what *local* buys. At k = 10, LOF and ARD each find 7 of the 8. The other two have one
# yardstick for the whole dataset, spend every alarm on the loose cluster, and find none. Note the
# forest: an AUC of 0.93 sounds fine, and not one of its alarms is true.
#
# Be fair, though. We planted just the kind of outlier that LOF defines. A made-up dataset shows
# that a detector *can* win, and never that it will.
#
# ## 5. Two choices that change the verdict
#
# ### The number of neighbors
#
# **Predict.** What will LOF make of the gang of four at k = 2? And of all eight when k is larger
# than a whole cluster?

# %%
if __name__ == "__main__":
    K_VALUES = [2, 5, 10, 20, 40, 80, 160]


    def plot_auc_by_k(ax: Axes, data: str, labels: np.ndarray) -> None:
        """Draw each detector's ROC AUC against k."""
        tables = [oddness(data, k) for k in K_VALUES]
        for name, style in zip(tables[0], ["s-", "^-", "o-", "--"], strict=True):
            aucs = [roc_auc(np.array(table[name]), labels.copy()) for table in tables]
            ax.plot(K_VALUES, aucs, style, label=name)
        ax.axhline(0.5, color="gray", linestyle=":", label="guessing")
        ax.set(title=data, xlabel="k", ylabel="ROC AUC", xscale="log", ylim=(0.4, 1.02))
        ax.set_xticks(K_VALUES, map(str, K_VALUES))
        ax.minorticks_off()


    if lofcheck.ready(roc_auc):
        figure, ax = plt.subplots(figsize=(7, 3.3), layout="constrained")
        plot_auc_by_k(ax, "two_clusters", pd.read_csv("two_clusters.csv")["outlier"].to_numpy())
        figure.legend(loc="outside right center")
        plt.show()
        gang = {f"k = {k}": oddness("two_clusters", k)["LOF"].tail(4) for k in K_VALUES}
        print("LOF of the gang of four:", pd.DataFrame(gang).round(2), sep="\n")

# %% [markdown]
# ### The units of the columns
#
# A distance adds up columns, whatever they measure. Here are 342 real penguins, with three lengths
# in millimeters and a body mass. We score them with LOF at k = 10, once with the mass in grams and
# once in kilograms. The birds are the same.

# %%
if __name__ == "__main__":
    penguins = pd.read_csv("penguins.csv")
    for data in ["penguins_g", "penguins_kg"]:
        lof_here = oddness(data, k=10)["LOF"]
        print(data, penguins.assign(LOF=lof_here).nlargest(3, "LOF").to_string(), sep="\n", end="\n\n")
    print("The five largest masses, in grams:", penguins["body_mass_g"].nlargest(5).tolist())


# %% [markdown]
# No bird is on both lists. The oddest bird in grams, row 168, has rank 303 of 342 in kilograms.
# (The forest is immune to units, since each of its cuts looks at one column's own range.)
#
# The usual remedy is to **standardize**: from each column subtract its mean, and divide by its
# standard deviation. Every column then counts in units of its own spread.
#
# $$z_{ij} = \frac{x_{ij} - \mu_j}{\sigma_j}, \qquad
# \sigma_j = \sqrt{\frac1n \sum_i (x_{ij} - \mu_j)^2}$$
#
# Note the $n$: NumPy divides by $n$ unless told otherwise, and pandas by $n - 1$. A **constant
# column** has no spread to divide by, and must become all zeros. A column whose values are tiny
# but differ is not constant. The constant columns that are marked hold whole numbers, so rounding
# leaves their $\sigma$ at exactly 0.
#
# **Write this one yourself.** This step may not call `sklearn.preprocessing.StandardScaler`, `sklearn.preprocessing.scale`, `scipy.stats.zscore` and `scipy.stats.zmap`, under any name.

# %%
def standardize(points: np.ndarray) -> np.ndarray:
    """(x - mean) / standard deviation in each column; 0 in a constant one. (n, d) -> (n, d)"""
    # YOUR CODE HERE
    raise NotImplementedError()


# %% [markdown]
# Averaged over all pairs of birds, a column's share of the squared distance is its share of the
# total variance. So we can see which columns LOF was listening to.

# %%
if __name__ == "__main__":
    if lofcheck.ready(standardize):
        grams = penguins.drop(columns="species").astype(float)
        z = np.array(standardize(np.array(grams)))
        variances = pd.DataFrame(
            {"grams": grams.var(), "kilograms": (grams / [1, 1, 1, 1000]).var(), "z": z.var(axis=0)}
        )
        print("Percent of the squared distance:")
        print((100 * variances / variances.sum()).round(2))
        birds = pd.DataFrame(z, columns=grams.columns).assign(LOF=oddness("penguins_z", k=10)["LOF"])
        print("\nThe oddest birds after standardizing, in z:")
        print(birds.nlargest(3, "LOF").round(1).to_string())

# %% [markdown]
# **Question 3.** (a) On the two clusters LOF fails at k = 2 and at k = 160. Give the cause of each
# failure. (b) Why is row 168 the oddest penguin in grams, and why does row 291 replace it after
# standardizing?
#
# *Rubric: the cause at k = 2 (0.5); the cause at k = 160 (0.5); row 168, with evidence from the tables (0.5); row 291, with evidence from the tables (0.5). In all, 2 points.*

# %% [markdown] question="k_and_units"
# YOUR ANSWER HERE

# %% [markdown]
# ## 6. Real data
#
# - **glass**: 214 pieces of glass, with their refractive index and chemistry. The outliers are the
#   9 pieces of tableware. `glass_z` is the same data, standardized.
# - **ionosphere**: 351 radar returns, with 33 measurements each. The outliers are the 126 "bad"
#   returns, which show no structure in the ionosphere.
#
# Both were collected for classification, and one class was later declared to be the outliers. That
# is common in benchmarks, and nothing promises that such a class lies in sparse places.
#
# **Predict.** Will LOF, the most refined of the three neighbor methods, beat plain k-distance?

# %%
if __name__ == "__main__":
    glass, ionosphere = pd.read_csv("glass.csv"), pd.read_csv("ionosphere.csv")
    truth = {
        "glass": glass["outlier"].to_numpy(),
        "glass_z": glass["outlier"].to_numpy(),
        "ionosphere": ionosphere["outlier"].to_numpy(),
    }

    if lofcheck.ready(roc_auc):
        figure, axes = plt.subplots(1, 3, figsize=(10, 3.6), sharey=True, layout="constrained")
        for ax, data in zip(axes, truth, strict=True):
            plot_auc_by_k(ax, data, truth[data])
            ax.label_outer()
        figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
        plt.show()

# %% [markdown]
# The next cell gives the numbers at one k, with the precision for a budget of 20. Set `k` to any
# of `K_VALUES`. The cell also asks how much of each AUC is luck: it draws the outliers and the
# normal points anew, with replacement, 200 times, and shows the range that holds 90% of the
# results. If your `roc_auc` uses loops, give it a minute.

# %%
if __name__ == "__main__":
    k = 10

    if lofcheck.ready(roc_auc, alarm_precision):
        rng, report = np.random.default_rng(0), {}
        for data, labels in truth.items():
            kinds = np.flatnonzero(labels), np.flatnonzero(~labels)
            draws = [np.hstack([rng.choice(rows, len(rows)) for rows in kinds]) for _ in range(200)]
            for name, column in oddness(data, k).items():
                odd = column.to_numpy()
                low, high = np.percentile([roc_auc(odd[rows], labels[rows]) for rows in draws], [5, 95])
                report[data, name] = {
                    "AUC": roc_auc(odd.copy(), labels.copy()),
                    "from": low,
                    "to": high,
                    "precision": alarm_precision(odd.copy(), labels.copy(), 20),
                    "precision by guessing": labels.mean(),
                }
        print(pd.DataFrame(report).T.round(2).to_string())

# %% [markdown]
# No detector is on top everywhere, and plain k-distance is hard to beat. Before you trust a lead,
# look at the ranges: nine outliers leave much room for luck. Then compare AUC with precision.
#
# Ties are no technicality here. The radar's column `V1` holds only 0 and 1, and all 38 returns with
# a 0 are bad. As a detector, "`V1` is 0" never loses a contest, so counting ties as wins would give
# it a perfect AUC of 1, though it misses 88 of the 126 bad returns. Your function knows better:

# %%
if __name__ == "__main__":
    if lofcheck.ready(roc_auc):
        is_zero = np.array(ionosphere["V1"] == 0, dtype=float)
        print(f"AUC of 'V1 is 0': {roc_auc(is_zero, truth['ionosphere'].copy()):.2f}")

# %% [markdown]
# ## 7. The memo
#
# **Question 4.** A glass recycler wants to keep tableware out of its furnace. It can measure every
# piece as in `glass.csv`, and can inspect about 20 of every 214 pieces by hand. Its manager has
# heard that "LOF is the best outlier detector", and asks for your advice. Write a memo of at most
# 250 words, for a reader who has not taken this course.
#
# *Rubric: a clear recommendation, with the k and the scaling if it has them (1); evidence from this lab, with numbers (0.5); what the 20 inspections would find (0.5); an answer to "LOF is the best" that says when LOF does win (1); two reasons why your numbers may not hold on next month's glass (1). In all, 4 points.*

# %% [markdown] question="memo"
# YOUR ANSWER HERE

# %% [markdown]
# ## Who is right?
#
# Look back at the number that you chose at the start, and at your sentence. Which detector were
# you? A score answers one definition of "odd", at one k, in one set of units, among one set of
# points. Whether that is the right question depends on what you need to find.

# %%
if __name__ == "__main__":
    lofcheck.summary()
