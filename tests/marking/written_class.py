"""A made-up class for lab 1, whose written answers are put together from stock sentences."""

import random
import re

from lofkit.author.filled import notebook_with
from lofkit.files import write_atomically
from lofkit.suites.extras.samples import personal_answers

NO_IDEA = "I do not know."
# For each rubric item: ways to earn it, then a way to miss it.
SENTENCES = {
    "why_ties": [
        [
            r"In the order 0, 2, 4, 5 the neighbor is 0, so $\mathrm{ARD} = \frac{1/2}{1/2} = 1$.",
            "With the rows as given, my classmate gets an ARD of **1**.",
            "The first order gives an ARD of 2.",
        ],
        [
            r"Reversed, the neighbor is 4, and $\mathrm{ARD} = \frac{1/2}{1} = 0.5$.",
            "The other way round it comes to 1/2.",
            "Reversing the rows changes nothing.",
        ],
        [
            r"Our rule keeps both: $\frac{1/2}{3/4} = \frac{2}{3}$.",
            "With both tied points I get 0.667.",
            "Under our rule it is 3/4.",
        ],
        [
            "At 0.6 the verdict would depend on the order of the rows, which means nothing.",
            "The same data must not give an outlier in one order only.",
            "More neighbors are simply more accurate.",
        ],
    ],
    "why_relative": [
        [
            "P is denser than Q, so a cutoff that catches P catches the farms too.",
            "Any cutoff above $0.421$ also flags Q, at $0.25$.",
            "A cutoff is always arbitrary.",
        ],
        [
            "P is compared with the city, and Q with farms as sparse as itself.",
            "P's neighbors are four times as dense as P, and Q's are like Q.",
            "The ARD is local.",
        ],
        [
            "In meters the distances are 1000 times larger, so densities are 1000 times less.",
            r"Each density is multiplied by $10^{-3}$, since it is one over a distance.",
            "The densities grow by a factor of 1000.",
        ],
        [
            "The ARD is a ratio, so the factor cancels.",
            "The ARDs stay: top and bottom shrink alike.",
            "So the ARDs shrink too.",
        ],
    ],
}


def written(number, question):
    """A student's answer, and the numbers of the items that it earns."""
    rng = random.Random(f"{number} {question}")
    earned = [item for item in range(1, 5) if rng.random() < 0.7]
    sentences = [
        rng.choice(ways[:-1]) if item in earned else ways[-1]
        for item, ways in enumerate(SENTENCES[question], 1)
    ]
    return "\n\n".join([*sentences, f"This took me {number} minutes."]), earned


def author(answer):
    """The number of the student who wrote this, so that a scripted marker knows what to tick."""
    return int(re.search(r"took me (\d+) minutes", answer)[1])


def student_id(number):
    return f"sample-{number:04}"


def hand_in_written(lab, count, **others):
    """`others` maps a cell to a function of the number, which may fill it in."""
    for number in range(1, count + 1):
        cells = {question: written(number, question)[0] for question in SENTENCES}
        cells |= {name: text for name, answer in others.items() if (text := answer(number))}
        cells |= personal_answers(lab, student_id(number))
        write_atomically(
            lab.submitted(student_id(number)) / lab.notebook, notebook_with(lab, cells)
        )


def keys_for(earned):
    """The fewest keys that tick these of four items."""
    missed = [item for item in range(1, 5) if item not in earned]
    return min("".join(map(str, earned)) or "0", "f" + "".join(map(str, missed)), key=len)
