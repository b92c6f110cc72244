<?php
// A module for PTS, which by itself skips what it cannot run, averages the runs that did not fail, and exits with 0.

require __DIR__ . '/layercost_options.php';

class layercost_guard extends pts_module_interface
{
    const module_name = 'layercost guard';
    const module_version = '1.0.0';
    const module_description = 'Fails unless every test that was asked for runs to its end.';
    const module_author = 'The layercost.lab maintainers';

    public static function __startup(): void
    {
        if (pts_network::network_support_available() || pts_client::do_anonymous_usage_reporting()) {
            self::refuse('this version of PTS did not take the settings that turn off the network and usage reporting.');
        }
        array_map(self::require_known(...), self::names());
    }

    public static function __run_manager_setup(): void
    {
        $tests = array_filter(pts_types::identifiers_to_objects(self::names()), fn ($x) => $x instanceof pts_test_profile);
        try {
            putenv('PRESET_OPTIONS=' . layercost_presets((string) getenv('PARAM_OPTIONS'), $tests));
        } catch (InvalidArgumentException $error) {
            self::refuse($error->getMessage());
        }
    }

    public static function __pre_run_process(pts_test_run_manager $manager): void
    {
        foreach (self::profiles(with_extended: false) as $profile) {
            if (!in_array($profile->get_identifier(), $manager->get_tests_to_run_identifiers())) {
                self::refuse("PTS would skip $profile.");
            }
        }
        foreach (array_filter($manager->get_tests_to_run(), 'layercost_leaves_storage') as $run) {
            self::refuse("$run->test_profile would not use the storage under test: {$run->get_arguments_description()}.");
        }
        $due = count(array_filter($manager->get_tests_to_run(), fn ($x) => $x->test_profile->get_display_format() != 'NO_RESULT'));
        if ($due > (int) getenv('PARAM_RESULTS')) {
            self::refuse("there will be at least $due results. Set results to their number, or choose fewer with options.");
        }
        // The first call probes the hardware, and PTS would make it after starting the clock of the first run.
        pts_client::environment_variables();
    }

    public static function __event_pre_run_error(array $event): void
    {
        self::refuse("$event[0] cannot run: $event[1]");
    }

    public static function __event_run_error(array $event): void
    {
        [$manager, $request, $message] = $event;
        // The installer has no manager. It also reports files that are optional, so its outcome is checked at the end.
        if ($manager !== null) {
            $profile = $request->test_profile;
            self::show_end_of($profile->get_install_dir() . basename($profile->get_identifier()) . '-*.log');
            self::refuse(trim("$profile {$request->get_arguments_description()}") . " failed: $message");
        }
    }

    public static function __event_reboot(): void
    {
        self::refuse('a test profile asks for a reboot.');
    }

    public static function __post_option_process(): void
    {
        foreach (self::profiles(with_extended: true) as $profile) {
            // A new object reads the state from the disk.
            $installation = (new pts_test_profile($profile->get_identifier()))->test_installation;
            if (!$installation || !$installation->is_installed()) {
                self::show_end_of($profile->get_install_dir() . 'install-failed.log');
                self::refuse("$profile did not install. Its downloads belong in profiles, and its packages in toolbox_recipes.");
            }
        }
        touch(PTS_USER_PATH . 'finished');
    }

    private static function names(): array
    {
        return preg_split('/ +/', getenv('PARAM_TEST'), flags: PREG_SPLIT_NO_EMPTY);
    }

    private static function profiles(bool $with_extended): array
    {
        return pts_types::identifiers_to_test_profile_objects(self::names(), $with_extended);
    }

    private static function require_known(string $name): void
    {
        $found = pts_types::identifier_to_object($name);
        if ($found instanceof pts_test_suite && $found->get_file_location()) {
            foreach (simplexml_load_file($found->get_file_location())->Execute as $entry) {
                self::require_known(trim($entry->Test));
            }
        } elseif (!($found instanceof pts_test_profile && $found->get_title())) {
            self::refuse("there is no test or suite '$name', neither in profiles nor in source.");
        }
    }

    private static function show_end_of(string $pattern): void
    {
        foreach (glob($pattern) as $log) {
            echo PHP_EOL, implode(array_slice(file($log), -5));
        }
    }

    private static function refuse(string $cause): never
    {
        file_put_contents(PTS_USER_PATH . 'refused', trim($cause) . PHP_EOL);
        exit(1);
    }
}
