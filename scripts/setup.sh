# Sourced by the test scripts. What the system lacks goes into the checkout, so nothing needs root.

tools=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/.tools
# Last, so that the system's own programs win.
PATH=$PATH:$tools/bin

fail() {
  echo "error: $*" >&2
  exit 2
}

# Names every one of these programs that is missing. They are the user's to install.
need() {
  local missing=() program
  for program; do command -v "$program" >/dev/null || missing+=("$program"); done
  ((${#missing[@]} == 0)) || fail "not installed: ${missing[*]}"
}

# Unpacks a Debian package into .tools/PACKAGE, with those of its dependencies that the system lacks.
unpack() (
  [[ ! -d $tools/$1 ]] || exit 0
  command -v apt-get >/dev/null || fail "there is no apt-get to fetch $1; install it yourself"
  mkdir -p "$tools"/apt/{lists,archives}/partial
  cd "$tools/apt"
  # Another script may be unpacking at the same time.
  exec 9>lock
  flock 9
  [[ ! -d ../$1 ]] || exit 0

  echo "Unpacking Debian's $1 into $tools/$1" >&2
  # The system's sources, without its hooks, which write outside this folder.
  printf '#clear %s;\n' APT::Update::{Pre-Invoke,Post-Invoke,Post-Invoke-Success} >apt.conf
  apt=(apt-get -qq -c apt.conf -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD"
    -o Debug::NoLocking=true -o APT::Sandbox::User="$(id -un)")
  rm -rf archives/*.deb unpacked
  # Mirrors drop the versions that an old list names.
  [[ $(find . -maxdepth 1 -name updated -mmin -60) ]] || "${apt[@]}" update --error-on=any
  "${apt[@]}" install --download-only --reinstall --no-install-recommends "$1"
  touch updated
  for archive in archives/*.deb; do dpkg-deb --extract "$archive" unpacked; done
  rm archives/*.deb
  mv unpacked "../$1"
)

# Arguments: a program's name, its package, and the command that runs it, where $root is the package.
launcher() {
  unpack "$2"
  mkdir -p "$tools/bin"
  cat >"$tools/bin/$1" <<SCRIPT
#!/bin/sh
root=\$(dirname "\$0")/../$2
libraries=\$root/usr/lib/$(cc -print-multiarch)
export LD_LIBRARY_PATH="\$libraries\${LD_LIBRARY_PATH:+:\$LD_LIBRARY_PATH}"
$3 "\$@"
SCRIPT
  chmod +x "$tools/bin/$1"
}

# Puts each of these programs on PATH, unless it is there.
provide_programs() {
  local program
  for program; do
    command -v "$program" >/dev/null && continue
    case $program in
      go) launcher go golang-go 'exec "$root/usr/bin/go"' ;;
      # Icarus passes this folder to a shell unquoted, so it gets a name with no spaces.
      iverilog) launcher iverilog iverilog 'exec "$root/usr/bin/iverilog" -B /dev/fd/9 9<"$libraries/ivl"' ;;
      vvp) launcher vvp iverilog 'exec "$root/usr/bin/vvp" -M /dev/fd/9 9<"$libraries/ivl"' ;;
      verilator)
        launcher verilator verilator \
          'VERILATOR_ROOT=$root/usr/share/verilator exec "$root/usr/bin/verilator_bin"'
        ;;
      yosys) launcher yosys yosys 'exec "$root/usr/bin/yosys"' ;;
      *) fail "there is no recipe for $program" ;;
    esac
  done
}

# Lets cargo link OpenSSL, the tests' oracle, unless it can already.
provide_openssl() {
  if [[ ${OPENSSL_DIR:-}${OPENSSL_LIB_DIR:-} ]] || pkg-config --exists openssl 2>/dev/null; then
    return
  fi
  unpack libssl-dev
  local usr=$tools/libssl-dev/usr arch
  arch=$(cc -print-multiarch)
  export OPENSSL_STATIC=1 OPENSSL_LIB_DIR=$usr/lib/$arch OPENSSL_INCLUDE_DIR=$usr/include
  # Debian keeps the headers that depend on the CPU apart.
  export C_INCLUDE_PATH=$usr/include/$arch${C_INCLUDE_PATH:+:$C_INCLUDE_PATH}
}

create_venv() {
  if python3 -c 'import ensurepip' 2>/dev/null; then
    python3 -m venv .venv
  else
    # Debian's Python has no pip without python3-venv. A wheel of pip can install itself.
    unpack python3-pip-whl
    local wheel=("$tools"/python3-pip-whl/usr/share/python-wheels/pip-*.whl)
    python3 -m venv --without-pip .venv
    .venv/bin/python "$wheel/pip" install --quiet --no-index --ignore-installed "$wheel"
  fi
}

# Installs a list of pinned packages into ./.venv, unless it is there already, and puts that on PATH.
provide_packages() {
  if ! cmp -s "$1" ".venv/$1"; then
    echo "Installing into $PWD/.venv: $(paste -sd ' ' "$1")" >&2
    [[ -x .venv/bin/pip ]] || create_venv
    .venv/bin/pip install --quiet --disable-pip-version-check --no-compile -r "$1"
    cp "$1" .venv/
  fi
  PATH="$PWD/.venv/bin:$PATH"
}
