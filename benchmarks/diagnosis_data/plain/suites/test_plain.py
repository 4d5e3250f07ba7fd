"""A lab without known mistakes: each step is a list of inputs, and the solution's results."""

from pathlib import Path

from lofkit.author.master import read_master
from lofkit.steps import Case, Equal, Group, Step

SOLUTION = read_master(Path(__file__).parents[1] / "solutions" / "plain.py").namespace()
INPUTS = {
    "median_temperature": [
        ([3, 1, 2],), ([4, 1, 9, 2],), ([7],), ([5, 5, 5, 20],), ([-3, -10, 0, 8, 2],),
        ([1.5, 2.25],), ([10, 9, 100, 8, 30, 11],), ([0, 0, 1, 6, 0],),
    ],
    "moving_average": [
        ([1, 2, 3, 4], 2), ([5, 1, 9], 1), ([2, 4, 10], 3), ([7], 1), ([-1, 1, -4, 6, 0], 2),
        ([0.5, 1.25, 3.0, 8.5], 3), ([3, 3, 3, 3], 2), ([10, 0, 0, 5, 21, 2], 4),
    ],
    "has_heat_wave": [
        ([31, 32, 33, 20], 30, 3), ([31, 20, 32, 20, 33], 30, 2), ([30, 30, 30], 30, 2),
        ([20, 26, 27], 25, 2), ([], 30, 1), ([35], 30, 1), ([-1, -2, -1, -8], -5, 2),
        ([40, 41], 30, 3), ([10, 12, 11], 15.5, 1),
    ],
    "running_rainfall": [
        ([[1, 2, 3], [4, 5, 6]],), ([[5]],), ([],), ([[0, 0], [0, 3]],), ([[1], [2], [3]],),
        ([[0.5, 1.25, 2.0]],), ([[2, 2, 2], [], [7, 1]],), ([[3, 1], [4, 1], [5, 9]],),
    ],
    "count_weather": [
        ("sun rain sun",), ("",), ("fog",), ("Sun sun SUN",), ("rain  snow rain ",),
        ("sun sunny sun",), ("hail\nwind hail",), ("wind fog rain fog wind fog",),
    ],
    "weather_report": [
        ({"sun": 2, "fog": 1},), ({},), ({"rain": 3},), ({"fog": 5, "rain": 1, "sun": 2},),
        ({"wind": 1, "hail": 1},), ({"snow": 12, "ice": 10},), ({"sun": 0, "rain": 4},),
        ({"sunny": 1, "sun": 7, "cloud": 3},),
    ],
}  # fmt: skip


def graded(name):
    def case(arguments):
        return Case(arguments, Equal(SOLUTION[name](*arguments)))

    step = Step(name, case, {"cases": Group(INPUTS[name])})

    @step.worth(cases=1)
    def test(student, group):
        student.check(step, group)

    return test


test_median_temperature = graded("median_temperature")
test_moving_average = graded("moving_average")
test_has_heat_wave = graded("has_heat_wave")
test_running_rainfall = graded("running_rainfall")
test_count_weather = graded("count_weather")
test_weather_report = graded("weather_report")
