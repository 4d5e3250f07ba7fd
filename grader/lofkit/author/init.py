"""Making a course folder, from the kit or from an earlier course."""

import contextlib
import re
import secrets
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from lofkit.author import kit
from lofkit.author.kit import BASE, Files
from lofkit.course import Course
from lofkit.errors import UserError
from lofkit.nbgrader_settings import database_url, nbgrader_config, write_nbgrader_config
from lofkit.settings import settings_text

DRAFT = ".unfinished-course"


def chosen(labs: Sequence[str], material: Files) -> Files:
    known = kit.labs_in(material)
    if unknown := set(labs) - set(known):
        raise UserError(f"There is no lab {min(unknown)!r}. The labs are {', '.join(known)}.")
    return kit.only_labs(labs or known, material)


def write_course(root: Path, files: Files) -> Course:
    """These files, and settings with a new seed. Nothing is built yet."""
    (root / "exchange").mkdir(parents=True)
    (root / "exchange").chmod(0o777)
    write_nbgrader_config(root)
    (root / "lofkit.toml").write_text(settings_text(secrets.token_hex(16)))
    kit.write_files(root, files)
    return Course.open(root)


def lay_out(root: Path, solutions: Path, suites: Path, labs: Sequence[str] = ()) -> Course:
    return write_course(root, chosen(labs, kit.material_files(solutions, suites)))


def from_kit(labs: Sequence[str]) -> Files:
    material = chosen(labs, kit.installed_material())
    return material | {BASE: kit.pack(material)}


def from_course(old: Course, labs: Sequence[str]) -> Files:
    """The lecturer's own work. lofcheck.json stays behind, as it holds the personal data."""
    own = kit.read_files(old.root, *kit.MATERIAL, "source")
    built = [
        f"source/{lab.name}/{n}" for lab in old.labs() for n in (lab.notebook, "lofcheck.json")
    ]
    files = {name: content for name, content in chosen(labs, own).items() if name not in built}
    files |= kit.read_files(old.root, BASE, "nbgrader_config.py", "nbgrader_config.json")
    settings = (old.root / "lofkit.toml").read_text(encoding="utf-8-sig")
    seed = f'seed = "{secrets.token_hex(16)}"'
    settings = re.sub(r"""^[ \t]*["']?seed["']?[ \t]*=.*""", seed, settings, flags=re.MULTILINE)
    return files | {"lofkit.toml": settings.encode()}


def keep_apart(new: Course, old: Course, name: str) -> None:
    """Settings that name a fixed place would mix the two years' files, marks or submissions."""
    ours, theirs = nbgrader_config(new), nbgrader_config(old)
    lines = []
    if Path(ours.CourseDirectory.get("root", new.root)) != new.root:
        lines.append("root = os.path.dirname(os.path.realpath(__file__))")
    if database_url(new, ours) == database_url(old, theirs):
        lines.append('db_url = f"sqlite:///{c.CourseDirectory.root}/gradebook.db"')
    course_id = ours.CourseDirectory.get("course_id", "")
    if ours.Exchange.get("root") == theirs.Exchange.get("root"):
        lines.append(f"course_id = {re.sub(r'[^A-Za-z0-9_-]', '-', f'{course_id}-{name}')!r}")
    if lines:
        with (new.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
            config.write("\n# These keep this course apart from the one that it was made from.\n")
            config.write("import os\n" + "".join(f"c.CourseDirectory.{x}\n" for x in lines))


@contextlib.contextmanager
def draft_of(root: Path) -> Iterator[Path]:
    """A folder whose files move up into `root` once all is well. A kill leaves only that."""
    draft = root / DRAFT
    moved = draft / ".moving"  # lists the files that are on their way up
    root.mkdir(parents=True, exist_ok=True)

    def discard() -> None:
        for name in moved.read_text().splitlines() if moved.exists() else ():
            with contextlib.suppress(FileNotFoundError):
                (root / name).rename(draft / name)
        shutil.rmtree(draft, ignore_errors=True)

    if not (root / "lofkit.toml").exists():
        discard()
    if any(root.glob("[!.]*")):
        raise UserError(f"{root} is not empty. Name a new or empty folder.")
    root.chmod(0o700)  # it holds the solutions, the seed and the marks
    try:
        yield draft
        names = sorted((path.name for path in draft.glob("[!.]*")), key="lofkit.toml".__eq__)
        moved.write_text("\n".join(names))
        for name in names:
            (draft / name).rename(root / name)
        moved.unlink()
    finally:
        discard()


def init(root: Path, labs: Sequence[str] = (), old: Path | None = None) -> Course:
    earlier = Course.open(old) if old else None
    files = from_course(earlier, labs) if earlier else from_kit(labs)
    if root.is_file():
        raise UserError(f"{root} is a file. Name a new or empty folder.")
    with draft_of(root) as draft:
        from lofkit.author.build import build

        course = write_course(draft, files)
        if earlier:
            keep_apart(course, earlier, root.resolve().name)
        for lab in course.labs():
            build(lab)
    return Course.open(root)


def use_confinement(course: Course, kind: str) -> Course:
    path = course.root / "lofkit.toml"
    old = f'confinement = "{course.settings.confinement}"'
    path.write_text(path.read_text().replace(old, f'confinement = "{kind}"'))
    return Course.open(course.root)
