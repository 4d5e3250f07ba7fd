"""Two releases of a kit with one tiny lab."""

MASTER = """# %% [markdown]
# # Arithmetic
#
# Double a number, then name your own.
#
# Bring a pencil.

# %%
import lofcheck


# %% step="double"
def double(x):
    ### BEGIN SOLUTION
    return x + x
    ### END SOLUTION


# %% step="own_number"
def own_number():
    ### BEGIN SOLUTION
    return 7
    ### END SOLUTION


# %% [markdown]
# Why is that so?

# %% [markdown] question="why" points=3
# Because two is one plus one.
"""
TESTS = """from lofkit.steps import AnyNumbers, Case, Group, Numbers, answer_step, step

from .numbers import OWN, SAMPLES


@step({"ordinary": Group([1, 2], lambda rng: SAMPLES)})
def double(x):
    return Case((x,), Numbers(2 * x))


own_number = answer_step("own_number", AnyNumbers("a number", [()]))


@double.worth(ordinary=2)
def test_double(student, group):
    student.check(double, group)


@own_number.worth(right=1)
def test_own_number(student, group):
    assert student.answer(own_number) == OWN
"""
NEW_STEP = """

# %% step="halve"
def halve(x):
    ### BEGIN SOLUTION
    return x / 2
    ### END SOLUTION
"""
NEW_TESTS = """

double.mistake("ignores-sign", "drops the sign", "And below zero?", lambda x: 2 * abs(x))


@step({"ordinary": Group([1, 2])})
def halve(x):
    return Case((x,), Numbers(x / 2))


@halve.worth(ordinary=1)
def test_halve(student, group):
    student.check(halve, group)
"""


def release(master, tests, **suites):
    files = {"solutions/sums.py": master, "suites/test_sums.py": tests, "suites/__init__.py": ""}
    files |= {f"suites/{name}.py": text for name, text in suites.items()}
    return {name: text.encode() for name, text in files.items()}


FIRST = release(MASTER, TESTS, numbers="OWN = 7\n\nSAMPLES = [3, 4]\n")
# It has another step, another personal answer, harder cases and a known mistake. A file is gone.
SECOND = release(
    MASTER.replace("return 7", "return 8").replace("a pencil", "a pencil and paper") + NEW_STEP,
    TESTS.replace(".numbers", ".values").replace("[1, 2]", "[1, 2, -1]") + NEW_TESTS,
    values="import math\n\nOWN = math.prod([2, 4])\n\nSAMPLES = list(range(-5, 0))\n",
)
