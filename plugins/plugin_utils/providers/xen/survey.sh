# shellcheck shell=dash
# Says whether a host can boot Xen. It is read after remote/survey.sh.

# survey_xen SECURE-BOOT-VARIABLE: sends the files that check_machine in module_utils/_xen/dom0.py looks at.
survey_xen() {
    say_programs libvirtd virtqemud
    note_files /etc/debian_version /boot/grub/grub.cfg /usr/sbin/update-grub
    copy_files /sys/hypervisor/properties/features
    if [ -f "$1" ]; then
        tail -c 1 "$1" | send_text "$1"
    fi
}
