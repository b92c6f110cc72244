# shellcheck shell=sh
# A boot loader's menu waits for a key that nobody presses. That wait would count as part of the guest's boot.

# edit_if_there FILE SED-SCRIPT
edit_if_there() {
    [ ! -f "$1" ] || [ ! -w "$1" ] || sed -i "$2" "$1"
}

skip_boot_menu() {
    # Syslinux counts in tenths of a second, and waits forever at 0.
    for file in /boot/extlinux.conf /boot/extlinux/extlinux.conf /boot/syslinux/syslinux.cfg; do
        edit_if_there "$file" 's/^\([[:space:]]*[Tt][Ii][Mm][Ee][Oo][Uu][Tt][[:space:]][[:space:]]*\)[0-9][0-9]*/\11/'
    done
    for file in /boot/limine.conf /boot/limine/limine.conf /boot/EFI/*/limine.conf /boot/efi/EFI/*/limine.conf; do
        edit_if_there "$file" 's/^timeout:.*/timeout: 0/'
    done
    for file in /boot/grub/grub.cfg /boot/grub2/grub.cfg; do
        edit_if_there "$file" 's/^\([[:space:]]*set timeout=\)[0-9][0-9]*/\10/'
    done
}
