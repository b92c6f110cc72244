<?php
// PTS replaces a choice that it does not know by the default, and reads "2" as a position even where an entry has that name.

const LAYERCOST_MOUNT_POINTS = 'auto-disk-mount-points';
const LAYERCOST_OWN_DIRECTORY = 'Default Test Directory';

/** Whether a run is aimed at one of the devices or mount points with which PTS fills some menus. */
function layercost_leaves_storage(pts_test_result $run): bool
{
    foreach ($run->test_profile->get_test_option_objects(false) as $option) {
        $identifier = $option->get_identifier();
        $other = '~' . preg_quote($option->get_name(), '~') . ': (?!' . LAYERCOST_OWN_DIRECTORY . ')~';
        if (in_array($identifier, ['auto-disks', 'auto-disk-partitions', 'auto-removable-media'])
            || ($identifier === LAYERCOST_MOUNT_POINTS && preg_match($other, (string) $run->get_arguments_description()))) {
            return true;
        }
    }
    return false;
}

/** PRESET_OPTIONS with every option of the tests, and each menu's entries by position. */
function layercost_presets(string $text, array $tests): string
{
    $given = [];
    foreach (array_filter(array_map('trim', explode(';', $text)), 'strlen') as $setting) {
        $sides = array_map('trim', explode('=', $setting));
        if (count($sides) != 2 || isset($given[$sides[0]])) {
            throw new InvalidArgumentException("options: '$setting' is not TEST.OPTION=CHOICE, or sets an option twice.");
        }
        $given[$sides[0]] = $sides[1];
    }

    $presets = $known = [];
    foreach ($tests as $test) {
        foreach ($test->get_test_option_objects() as $option) {
            $short = "{$test->get_identifier_base_name()}.{$option->get_identifier()}";
            $full = "{$test->get_identifier(false)}.{$option->get_identifier()}";
            $presets[] = "$full=" . layercost_choice($short, $option, $given[$full] ?? $given[$short] ?? null);
            $known[$short] = $full;
        }
    }
    foreach (array_diff(array_keys($given), array_keys($known), $known) as $name) {
        $valid = implode(', ', array_keys($known)) ?: 'none';
        throw new InvalidArgumentException("options: there is no option $name. The tests named in test have: $valid.");
    }
    // With no preset at all, PTS would prompt.
    return implode(';', $presets) ?: 'none';
}

function layercost_choice(string $name, pts_test_option $option, ?string $choices): string
{
    $entries = array_map('trim', $option->get_all_option_names());
    if (!$entries) {
        // PTS puts such a value into a shell's command as it is.
        if (preg_match('~[^\w./:,+@% -]~', $choices ?? '')) {
            throw new InvalidArgumentException("options: $name takes only letters, digits, spaces and _./:,+@%-.");
        }
        return $choices ?? throw new InvalidArgumentException("options: $name needs a value.");
    }
    if ($option->get_identifier() === LAYERCOST_MOUNT_POINTS) {
        $choices ??= LAYERCOST_OWN_DIRECTORY;
    }
    if ($choices === null || $choices === 'Test All Options') {
        return implode(',', array_keys($entries));
    }
    $positions = [];
    foreach (in_array($choices, $entries, true) ? [$choices] : array_map('trim', explode(',', $choices)) as $choice) {
        $position = array_search($choice, $entries, true);
        if ($position === false) {
            throw new InvalidArgumentException("options: $name has no entry '$choice', only: " . implode(', ', $entries) . '.');
        }
        $positions[] = $position;
    }
    return implode(',', $positions);
}
