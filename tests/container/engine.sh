# Sourced: `build_image`, `entry_point` and `in_image`, on Docker where an engine answers and on buildah otherwise.
# buildah needs root, and mmdebstrap to make a base image without a registry.

IMAGE=localhost/verifier
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/verifier
CERTIFICATES=/etc/ssl/certs/ca-certificates.crt

if docker info >/dev/null 2>&1; then ENGINE=docker; else ENGINE=buildah; fi

require() {
    command -v "$1" >/dev/null && return
    echo "error: no Docker engine answers, and $1 is not installed." \
        "Start Docker, or run as root after: apt-get update && apt-get install buildah mmdebstrap" >&2
    exit 2
}
[ $ENGINE = docker ] || require buildah

store() { buildah --storage-driver vfs --root "$CACHE/images" "$@"; }

. tests/container/base.sh

# build_image CONTEXT TAG BASE; an empty BASE means the default.
build_image() {
    if [ $ENGINE = docker ]; then
        docker build --quiet --tag "$2" ${3:+--build-arg "BASE_IMAGE=$3"} "$1"
        return
    fi
    mkdir -p "$CACHE"
    require_python_version
    local base_tag
    base_tag=$(get_base_tag)
    build_base "$base_tag"
    # pip in the build trusts what the host trusts.
    printf '[global]\ncert = %s\n' $CERTIFICATES >"$CACHE/pip.conf"
    store build --quiet --format docker --isolation chroot --pull-never --tag "$2" \
        --build-arg "BASE_IMAGE=${3:-$base_tag}" \
        --volume $CERTIFICATES:$CERTIFICATES:ro --volume "$CACHE/pip.conf:/etc/pip.conf:ro" "$1"
    store rm --all >/dev/null
    store rmi --prune >/dev/null
    CONTAINER=$(store from --pull-never "$2")
}

entry_point() {
    if [ $ENGINE = docker ]; then
        docker inspect --format '{{.Config.Entrypoint}}' "$IMAGE"
    else
        store inspect --type image --format '{{.Docker.Config.Entrypoint}}' "$IMAGE"
    fi
}

# in_image USER INPUT OUTPUT ANSWERS COMMAND: as TIRA runs it, with no network and read-only input.
in_image() {
    local options=(--user "$1" -v "$2:/tira-data/input:ro" -v "$3:/tira-data/output" -v "$4:/tira-data/run:ro")
    if [ $ENGINE = docker ]; then
        docker run --rm --network none "${options[@]}" --entrypoint sh "$IMAGE" -c "sleep .1; $5"
    else
        unshare --net buildah --storage-driver vfs --root "$CACHE/images" \
            run --isolation chroot "${options[@]}" "$CONTAINER" sh -c "sleep .1; $5"
    fi
}
