# %% [markdown]
# # A weather diary, with plain lists and loops

# %%
import lofcheck

WEEK = [12, 15, 9, 9, 20, 18, 11]
STATIONS = [[1, 0, 4], [2, 5, 0]]
DIARY = "sun rain sun fog"


# %% step="median_temperature"
def median_temperature(temps):
    """The middle value of a non-empty list, or the mean of the two middle values."""
    ### BEGIN SOLUTION
    ordered = sorted(temps)
    middle = len(ordered) // 2
    if len(ordered) % 2 == 1:
        return ordered[middle]
    return (ordered[middle - 1] + ordered[middle]) / 2
    ### END SOLUTION


# %% step="moving_average"
def moving_average(temps, width):
    """The list of the means of every `width` successive values, for width from 1 to len(temps)."""
    ### BEGIN SOLUTION
    means = []
    for start in range(len(temps) - width + 1):
        means.append(sum(temps[start : start + width]) / width)
    return means
    ### END SOLUTION


# %% step="has_heat_wave"
def has_heat_wave(temps, limit, days):
    """True if at least `days` (1 or more) values in a row are strictly above limit, else False."""
    ### BEGIN SOLUTION
    run = 0
    for temp in temps:
        run = run + 1 if temp > limit else 0
        if run >= days:
            return True
    return False
    ### END SOLUTION


# %% step="running_rainfall"
def running_rainfall(table):
    """A new list of lists with the running totals of each row. Rows may differ in length."""
    ### BEGIN SOLUTION
    result = []
    for row in table:
        total = 0
        totals = []
        for amount in row:
            total += amount
            totals.append(total)
        result.append(totals)
    return result
    ### END SOLUTION


# %% step="count_weather"
def count_weather(diary):
    """A dict from each word of the text, in lower case, to its count. White space parts words."""
    ### BEGIN SOLUTION
    counts = {}
    for word in diary.lower().split():
        counts[word] = counts.get(word, 0) + 1
    return counts
    ### END SOLUTION


# %% step="weather_report"
def weather_report(counts):
    """A dict of counts as a string such as "fog: 1, sun: 2", in alphabetical order; "" if empty."""
    ### BEGIN SOLUTION
    parts = []
    for word in sorted(counts):
        parts.append(word + ": " + str(counts[word]))
    return ", ".join(parts)
    ### END SOLUTION


# %%
lofcheck.summary()
