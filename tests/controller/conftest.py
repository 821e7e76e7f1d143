import pytest

from hands import Hands


@pytest.fixture
def hands():
    made = []

    def make(*arguments):
        made.append(Hands(*arguments))
        return made[-1]

    yield make
    for controller in made:
        controller.close()
