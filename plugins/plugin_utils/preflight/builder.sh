# shellcheck shell=dash disable=SC2154
# Looks at the host that builds toolboxes and guests' images. It is read after remote/survey.sh.

# survey_images ENGINE IMAGE...: says whether the engine at that URL answers, and which of these images it has.
survey_images() {
    local engine="$1" image index=0
    shift
    # Asking at its socket would have systemd start a daemon that is stopped.
    if [ -S "${engine#unix://}" ] && ! grep -qsx dockerd /proc/[0-9]*/comm; then
        say engine stopped
        return
    fi
    docker --host "$engine" version >/dev/null 2>&1 || return 0
    say engine answers
    for image; do
        if docker --host "$engine" image inspect "$image" >/dev/null 2>&1; then
            say "image.$index" present
        fi
        index=$((index + 1))
    done
}
