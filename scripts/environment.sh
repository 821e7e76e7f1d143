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

need_pip() {
  local python
  "$VENV/bin/python" -m pip --version >/dev/null 2>&1 && return
  python=$(find_python)
  "$python" -m venv "$VENV" >&2 || {
    echo "Python could not make a virtual environment. On Debian: sudo apt-get install python3-venv" >&2
    return 1
  }
}

# It changes when what is installed has to.
install_key() {
  echo "$ROOT $(cat "$ROOT/pyproject.toml" "$ROOT/constraints.txt" | cksum)"
}

# Arguments go to pip. Pygame Zero asks for pygame, whose files would replace those of pygame-ce.
install_pgzero() {
  "$VENV/bin/python" -m pip install --quiet --disable-pip-version-check \
    -c "$ROOT/constraints.txt" --no-deps "$@" pgzero >&2
}

# install [EXTRA]: does nothing if that is installed from these very files.
install() {
  local stamp="$VENV/installed-${1:-carom}" wanted
  wanted=$(install_key)
  if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
    echo "Installing Carom${1:+[$1]} into $VENV. This happens once." >&2
    need_pip
    "$VENV/bin/python" -m pip install --quiet --disable-pip-version-check \
      -c "$ROOT/constraints.txt" -e "$ROOT${1:+[$1]}" >&2
    [ "${1:-}" != test ] || install_pgzero
    echo "$wanted" >"$stamp"
  fi
  PATH="$VENV/bin:$PATH"
}

# Arcade pins its own pyglet and Pillow, so each version of a library gets its own environment.
# The last has the versions that pages load from Pyodide's public address.
need_other_versions() {
  local pins folder
  local arcade="pillow==11.3.0 pymunk==6.9.0 cffi==2.1.1 pycparser==3.12 attrs==26.1.0"
  arcade+=" pytiled-parser==2.2.9 typing-extensions==4.16.0"
  for pins in "arcade==2.6.17 pyglet==2.0.dev23 $arcade" "arcade==3.3.3 pyglet==2.1.19 $arcade" \
    pyglet==1.5.31 "numpy==2.4.6 msgspec==0.20.0"; do
    folder=${pins%% *}
    folder=$VENV/libraries/${folder/==/-}
    [ "$(cat "$folder/installed" 2>/dev/null)" != "$pins" ] || continue
    echo "Installing ${pins%% *} into $folder. This happens once." >&2
    "$VENV/bin/python" -m venv --clear --without-pip "$folder" || return 1
    # shellcheck disable=SC2086
    "$VENV/bin/python" -m pip --python "$folder/bin/python" install --quiet \
      --disable-pip-version-check --no-deps $pins >&2 || return 1
    echo "$pins" >"$folder/installed"
  done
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

# debian_packages WHAT PACKAGES: installs them if it may. Otherwise it prints the line that would,
# and fails.
debian_packages() {
  if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    echo "Installing $2" >&2
    # shellcheck disable=SC2086
    apt-get update -qq >&2 && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $2 >/dev/null && return
  fi
  echo "$1 is missing. To install them:" >&2
  echo "  sudo apt-get install $2" >&2
  return 1
}

need_virtual_screen() {
  [ "$(uname)" = Linux ] || { echo "A virtual screen needs Linux." >&2; return 1; }
  has_virtual_screen || debian_packages "Xvfb or Mesa" "$SCREEN_PACKAGES"
}

need_ffmpeg() {
  command -v ffmpeg >/dev/null || debian_packages ffmpeg ffmpeg
}

# Chromium, and a copy of the Python that pages load.
need_browser() {
  command -v chromium >/dev/null || debian_packages Chromium chromium || return 1
  command -v npm >/dev/null || debian_packages npm npm || return 1
  carom runtime "$VENV/runtime" >/dev/null
}

need_firefox() {
  command -v firefox-esr >/dev/null || debian_packages Firefox firefox-esr
}

# What runs the files in examples/loggers, and a locale with a decimal comma to run them in.
need_logger_tools() {
  local pair missing=""
  for pair in node:nodejs lua5.4:lua5.4 "gcc:gcc libc6-dev" javac:default-jdk-headless \
    mcs:mono-mcs mono:mono-runtime godot3-server:godot3-server; do
    command -v "${pair%%:*}" >/dev/null || missing+=" ${pair#*:}"
  done
  [ -e /usr/share/i18n/locales/de_DE ] || missing+=" locales"
  [ -z "$missing" ] || debian_packages "One or more of the loggers' tools" "${missing# }"
}

# The linters of JavaScript, Pyodide, and the bundlers and libraries of the tests' browser games.
need_node_packages() {
  local stamp="$ROOT/node_modules/installed" wanted
  wanted=$(cksum <"$ROOT/package.json")
  [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ] || return 0
  command -v npm >/dev/null || debian_packages npm npm || return 1
  echo "Installing package.json into $ROOT/node_modules. This happens once." >&2
  (cd "$ROOT" && npm install --silent --no-audit --no-fund --ignore-scripts >&2) || return 1
  echo "$wanted" >"$stamp"
}
