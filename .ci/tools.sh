# Finds and installs what the steps of .ci/run need.

maven() { mvn --batch-mode --no-transfer-progress "$@"; }

# Prints the path of that version's java. Looks at JAVA_<version>_HOME and the system's JDKs, and then asks conda-forge.
find_java() {
    local home="JAVA_$1_HOME" own="$HOME/.cache/worker-pool/jdk-$1" java
    for java in "${!home:-}/bin/java" /usr/lib/jvm/*"$1"*/bin/java "$own/lib/jvm/bin/java"; do
        if [ -x "$java" ] && "$java" -version 2>&1 | grep "version \"$1" >/dev/null; then
            echo "$java"
            return
        fi
    done
    if command -v micromamba >/dev/null && micromamba create -y -q -p "$own" -c conda-forge "openjdk=$1" >&2; then
        echo "$own/lib/jvm/bin/java"
        return
    fi
    echo "Found no Java $1, so its tests do not run. $home can name one." >&2
    return 1
}

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

# Tests start their own servers on loopback. Debian would start each package's service, Prometheus on every address,
# unless a policy forbids it. A machine's own policy is left as it is.
install_packages() (
    if dpkg --status "$@" >/dev/null 2>&1; then
        return
    fi
    policy=/usr/sbin/policy-rc.d
    if [ ! -e "$policy" ]; then
        trap 'as_root rm -f "$policy"' EXIT
        printf '#!/bin/sh\nexit 101\n' | as_root tee "$policy" >/dev/null
        as_root chmod +x "$policy"
    fi
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
)
