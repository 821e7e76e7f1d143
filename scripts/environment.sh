# Sourced by the other scripts. It makes .venv, and finds what a window needs.
set -euo pipefail
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
VENV=${CAROM_VENV:-$ROOT/.venv}

find_python() {
  local name
  for name in ${PYTHON:-} python3 python3.13 python3.12 python3.11 python; do
    if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$name"
      return
    fi
  done
  echo "Carom needs Python 3.11 or later. Install it, or set PYTHON to where it is." >&2
  return 1
}

# install [EXTRA]: does nothing if that is installed from these very files.
install() {
  local stamp="$VENV/installed-${1:-carom}" wanted python
  wanted="$ROOT $(cat "$ROOT/pyproject.toml" "$ROOT/constraints.txt" | cksum)"
  if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
    echo "Installing Carom${1:+[$1]} into $VENV. This happens once." >&2
    if ! "$VENV/bin/python" -m pip --version >/dev/null 2>&1; then
      python=$(find_python)
      "$python" -m venv "$VENV" >&2 || {
        echo "Python could not make a virtual environment. On Debian: sudo apt-get install python3-venv" >&2
        return 1
      }
    fi
    "$VENV/bin/python" -m pip install --quiet --disable-pip-version-check \
      -c "$ROOT/constraints.txt" -e "$ROOT${1:+[$1]}" >&2
    echo "$wanted" >"$stamp"
  fi
  PATH="$VENV/bin:$PATH"
}

SCREEN_PACKAGES="xvfb xdotool xclip libgl1-mesa-dri libglx-mesa0 libgl1 libglu1-mesa libegl1 libfontconfig1"

has_virtual_screen() {
  local needed libraries
  for needed in Xvfb xdotool xclip; do command -v "$needed" >/dev/null || return 1; done
  libraries=$(PATH="$PATH:/sbin:/usr/sbin" ldconfig -p)
  for needed in libGL.so.1 libGLX_mesa.so.0 libGLU.so.1 libEGL.so.1 libfontconfig.so.1; do
    [[ $libraries == *"$needed"* ]] || return 1
  done
}

# Installs Xvfb and Mesa if it may. Otherwise it prints the line that would, and fails.
need_virtual_screen() {
  [ "$(uname)" = Linux ] || { echo "A virtual screen needs Linux." >&2; return 1; }
  has_virtual_screen && return
  if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    echo "Installing $SCREEN_PACKAGES" >&2
    # shellcheck disable=SC2086
    apt-get update -qq >&2 && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $SCREEN_PACKAGES >/dev/null && return
  fi
  echo "Xvfb or Mesa is missing. To install them:" >&2
  echo "  sudo apt-get install $SCREEN_PACKAGES" >&2
  return 1
}
