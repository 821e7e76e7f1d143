"""Changes files in every ordinary way, and prints what it then finds."""

import _io
import codecs
import dbm.dumb
import fileinput
import glob
import gzip
import io
import lzma
import mmap
import os
import shutil
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path


def show(*names):
    print([Path(name).read_bytes() for name in names])


def attempt(change, *args):
    try:
        change(*args)
    except OSError as error:
        print(type(error).__name__, error.filename)


class Raw(io.FileIO):
    def __init__(self, name):
        super().__init__(name, "a")


with io.FileIO("raw.txt", "r+") as raw, Raw(Path("raw.txt")) as other:
    raw.write(b"R"), other.write(b"!")
    print(raw.name, raw.mode, isinstance(raw, io.FileIO), isinstance(raw, Raw))
with io.FileIO("raw.txt") as raw, open("raw.txt", "rb", buffering=0) as plain:
    print(raw.read(), isinstance(plain, io.FileIO), plain.name)
with _io.open("low.txt", "a") as file:
    file.write("low"), print(file.name, file.mode)
with os.fdopen(os.open("number.txt", os.O_WRONLY | os.O_APPEND), "w") as file:
    file.write("number")
with open("mapped.txt", "r+b") as file, mmap.mmap(file.fileno(), 0) as mapped:
    mapped[:1] = b"M"
with codecs.open(b"bytes.txt", "w", "utf-8") as file:
    file.write("bytes")
os.truncate("cut.txt", 1)
with fileinput.input("edited.txt", inplace=True) as lines:
    for line in lines:
        print(line.upper(), end="")
show("low.txt", "number.txt", "mapped.txt", "bytes.txt", "cut.txt", "edited.txt")

Path("made/inner").mkdir(parents=True), Path("made/inner/empty").touch()
Path("made/best.txt").write_text("12"), Path("made/best.txt").rename("made/inner/best.txt")
Path("levels/1.txt").unlink(), Path("levels/3.txt").write_bytes(b"3")
Path("levels/2.txt").chmod(0o600), os.utime("raw.txt", (10**9, 10**9))
print(sorted(glob.glob("levels/*.txt")), sorted(p.name for p in Path("levels").iterdir()))
print(sorted(p.as_posix() for p in Path().rglob("*.txt")), os.path.getmtime("raw.txt"))
print(sorted((e.name, e.is_file(), e.stat().st_size) for e in os.scandir("levels")))
print(sorted(os.listdir(b"levels")), Path("made/inner/empty").is_file())
os.rename("levels", "made/levels"), os.chdir("made")
print(os.path.basename(os.getcwd()), sorted(os.listdir()), sorted(os.listdir("levels")))
Path("../up.txt").write_text("up"), show("levels/2.txt", "../raw.txt")
os.chdir(".."), show("up.txt", "made/../cut.txt")

for module in (gzip, lzma):
    with module.open("packed", "wb") as file:
        file.write(b"packed")
    with module.open("packed") as file:
        print(file.read())
with zipfile.ZipFile("all.zip", "w") as archive, tarfile.open("all.tar", "w") as tar:
    archive.write("raw.txt"), tar.add("made")
shutil.unpack_archive("all.zip", "unzipped"), shutil.unpack_archive("all.tar", "untarred")
shutil.copytree("untarred", "copied"), shutil.rmtree("made"), shutil.rmtree("junk")
print([(top, sorted(files)) for top, _, files in sorted(os.walk("copied"))], os.path.exists("junk"))
with dbm.dumb.open("dumb") as database:
    database["best"] = "7"
with dbm.open("dumb") as database:
    print(database["best"])
with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as nameless:
    Path(folder, "note").write_text("note"), nameless.write(b"1"), show(Path(folder, "note"))
with tempfile.NamedTemporaryFile("w", dir=".", delete=False) as file:
    file.write("atomic")
os.replace(file.name, "best.txt"), show("best.txt", "unzipped/raw.txt")
Path("settings.py").write_text("SPEED = 4")
print(__import__("settings").SPEED)

attempt(open, "raw.txt", "x"), attempt(open, "missing", "r+"), attempt(open, "junk/file")
attempt(open, "no/folder", "w"), attempt(open, "copied", "w"), attempt(open, "", "w")
attempt(os.remove, "missing"), attempt(os.rmdir, "copied"), attempt(os.mkdir, "copied")
attempt(os.rename, "missing", "b"), attempt(os.listdir, "junk"), attempt(os.chmod, "missing", 0o600)
with open(os.devnull, "w") as file:
    file.write("nothing")

if sys.platform != "win32":
    with open("link.txt", "a") as file:
        file.write("linked")
    os.symlink("target.txt", "new link"), os.link("target.txt", "hard link")
    with open("new link", "a") as file:
        file.write(" twice")
    Path("folder link/inner.txt").write_text("inner"), os.remove("link.txt")
    show("target.txt", "kept/inner.txt"), print(os.readlink("new link"), os.path.islink("new link"))
    folder = os.open("kept", os.O_RDONLY)
    os.mkdir("sub", dir_fd=folder), os.unlink("file", dir_fd=folder)
    with open("at", "w", opener=lambda name, flags: os.open(name, flags, dir_fd=folder)) as file:
        file.write("at")
    os.rename("at", "sub/moved", src_dir_fd=folder, dst_dir_fd=folder)
    print(sorted(os.listdir(folder)), os.stat("sub/moved", dir_fd=folder).st_size)
    with open("kept/mode") as file:
        os.fchmod(file.fileno(), 0o600)
print(sorted(os.listdir()))
