# Sourced by engine.sh: a substitute for the Dockerfile's base image, built without a registry.
# It is the host's Debian release with a copy of the host's $PYTHON in /usr/local, as in the official Python images.

PYTHON=${PYTHON:-python3}

get_debian_release() { (. /etc/os-release && echo "$VERSION_CODENAME"); }

# The tag changes with the Python build, the Debian release and this file, so a stale base is never selected.
get_base_tag() {
    local digest
    digest=$({ "$PYTHON" -VV && cat "${BASH_SOURCE[0]}"; } | sha256sum | cut -c 1-12)
    echo "localhost/base:$(get_debian_release)-python$("$PYTHON" -V | cut -d ' ' -f 2 | tr -d +)-$digest"
}

require_python_version() {
    local min_version
    min_version=$(sed -n 's/^requires-python = ">=\(.*\)"$/\1/p' pyproject.toml)
    "$PYTHON" -c "import sys; sys.exit(sys.version_info < (${min_version/./, }))" && return
    echo "error: PYTHON=$PYTHON is $("$PYTHON" -V); expected $min_version or newer" >&2
    exit 2
}

# copy_python ROOT: the interpreter, its standard library without site-packages, and the shared libraries ROOT lacks.
copy_python() {
    local root=$1 executable stdlib library
    executable=$("$PYTHON" -c 'import os, sys; print(os.path.realpath(sys.executable))')
    stdlib=$("$PYTHON" -c 'import os; print(os.path.dirname(os.__file__))')
    cp "$executable" "$root/usr/local/bin/python3"
    tar -C "$(dirname "$stdlib")" --exclude site-packages --exclude "$(basename "$stdlib")/test" \
        -c "$(basename "$stdlib")" | tar -C "$root/usr/local/lib" -x
    ldd "$executable" "$stdlib"/lib-dynload/*.so | sed -n 's|.* => \(/.*\) (0x.*|\1|p' | sort -u |
        while read -r library; do
            [ -e "$root$library" ] || cp --dereference "$library" "$root/usr/local/lib/"
        done
    chmod -R a+rX "$root/usr/local"
    chroot "$root" /sbin/ldconfig
}

# build_base TAG, unless it is cached. Images made from any other base are deleted.
build_base() {
    store inspect --type image "$1" >/dev/null 2>&1 && return
    require mmdebstrap
    local root=$CACHE/base-root mirror container
    store rm --all >/dev/null
    store rmi --all --force >/dev/null
    rm -rf --one-file-system "$root"
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
    mmdebstrap --quiet --variant=apt --include=ca-certificates "$(get_debian_release)" "$root" "$mirror"
    copy_python "$root"
    container=$(store from scratch)
    store add --quiet "$container" "$root" /
    store config --env PATH=/usr/local/bin:/usr/bin:/bin "$container"
    store commit --quiet --rm "$container" "$1" >/dev/null
    rm -rf --one-file-system "$root"
}
