import pytest

from pbem.report.templates import Templates
from tests.support import toy


@pytest.fixture(scope="session")
def toy_ruleset(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    with pytest.MonkeyPatch.context() as patch:
        ruleset = toy.install(folder)
        patch.syspath_prepend(folder)
        yield ruleset


@pytest.fixture(scope="session")
def templates(toy_ruleset):
    return Templates(toy_ruleset)
