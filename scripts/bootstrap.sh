# Sourced after setup.sh by the scripts that work in another release of Debian. They need to run as root.

# bootstrap SUITE FOLDER
bootstrap() {
    if ((EUID != 0)); then
        echo "Run this as root: it makes another Debian in $2, and enters it." >&2
        return 1
    fi
    [[ -e $2/.complete ]] && return
    install_packages debootstrap debian-archive-keyring
    rm -rf --one-file-system "$2"
    mkdir -p "$2/usr/local/share" "$2/etc/dpkg/dpkg.cfg.d"
    echo force-unsafe-io >"$2/etc/dpkg/dpkg.cfg.d/throwaway"
    # So that it trusts the same certificates as this system.
    cp -r /usr/local/share/ca-certificates "$2/usr/local/share/"
    debootstrap --variant=minbase --include=ca-certificates "$1" "$2" >&2
    # A mirror's copy of unstable may be weeks old. Its signatures are still checked.
    echo 'Acquire::Check-Valid-Until "false";' >"$2/etc/apt/apt.conf.d/throwaway"
    touch "$2/.complete"
}

# enter FOLDER COMMAND...: its mounts and processes end with the command.
enter() {
    # shellcheck disable=SC2016
    LC_ALL=C.UTF-8 unshare --mount --pid --fork --kill-child sh -ec '
        mount --bind "$0" "$0"
        mount -t proc proc "$0/proc"
        mount --rbind /dev "$0/dev"
        mount --rbind /sys "$0/sys"
        exec chroot "$0" "$@"' "$@"
}
