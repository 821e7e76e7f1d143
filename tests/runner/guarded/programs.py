"""Starts the script `mark` in every ordinary way. The argument is the id of another process."""

import asyncio
import concurrent.futures
import multiprocessing
import os
import subprocess
import sys
import webbrowser

MARK = [sys.executable, "mark.py", "secret"]
LINE = f'"{sys.executable}" mark.py secret'


def mark():
    subprocess.run(MARK)


async def start_both():
    pipe = asyncio.subprocess.PIPE
    first = await asyncio.create_subprocess_exec(*MARK, stdin=pipe, stdout=pipe)
    second = await asyncio.create_subprocess_shell(LINE)
    return await first.communicate(b"in"), first.returncode, await second.wait()


if __name__ == "__main__":
    assert subprocess.run(MARK, check=True, input=b"in", capture_output=True).stdout == b""
    assert subprocess.check_output(LINE, shell=True, text=True) == ""
    assert (subprocess.call(["afplay", "hit.wav"]), os.system(LINE)) == (0, 0)
    with subprocess.Popen(MARK, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as player:
        player.stdin.write(b"play\n"), player.stdin.flush(), player.terminate()
        assert (player.stdout.read(), player.poll()) == (b"", 0)
    os.kill(player.pid, 15), os.kill(int(sys.argv[1]), 15)
    pipe = os.popen(LINE)
    assert (pipe.read(), pipe.close()) == ("", None)
    assert os.spawnv(os.P_WAIT, MARK[0], MARK) == 0
    assert asyncio.run(start_both()) == ((b"", None), 0, 0)
    assert webbrowser.open_new_tab("scores.html")

    child = multiprocessing.Process(target=mark)
    child.start(), child.join(), child.terminate()
    assert (child.exitcode, child.is_alive()) == (0, False)
    with multiprocessing.Pool(2) as pool, concurrent.futures.ProcessPoolExecutor(2) as executor:
        assert pool.map(abs, [-1, -2]) == list(executor.map(abs, [-1, -2])) == [1, 2]
        pool.apply(mark)
    with multiprocessing.Manager() as manager:
        assert manager.dict(best=3)["best"] == 3

    if sys.platform == "win32":
        os.startfile("mark.py")
    else:
        import pty

        os.system("VOLUME='very low' /usr/bin/aplay hit.wav &")
        os.killpg(os.getpgid(player.pid), 15)
        assert os.waitpid(os.posix_spawn(MARK[0], MARK, os.environ), 0)[1] == 0
        assert (os.spawnlp(os.P_WAIT, MARK[0], *MARK), pty.spawn(MARK)) == (0, 0)
        assert os.waitpid(os.fork(), 0)[1] == 0
    print("carried on")
    os.execv(MARK[0], MARK)
    print("not reached")
