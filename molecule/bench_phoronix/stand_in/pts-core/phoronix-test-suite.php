<?php
// Stands in for the Phoronix Test Suite: checks what it is given, and installs or runs one profile that has no options.
// It loads no module, so it leaves the file `finished` itself.

function require_that(bool $condition, string $what): void
{
    if (!$condition) {
        exit("stand-in: expected $what\n");
    }
}

[, $command, $test] = $argv;
$home = getenv('PTS_USER_PATH_OVERRIDE');
$options = simplexml_load_file("$home/user-config.xml")->Options;
$settings = [
    'OpenBenchmarking/AnonymousUsageReporting' => 'FALSE',
    'OpenBenchmarking/AllowResultUploadsToOpenBenchmarking' => 'FALSE',
    'Testing/AlwaysUploadResultsToOpenBenchmarking' => 'FALSE',
    'BatchMode/UploadResults' => 'FALSE',
    'BatchMode/Configured' => 'TRUE',
    'Networking/NoInternetCommunication' => 'FALSE',
    'Networking/NoNetworkCommunication' => 'TRUE',
];
foreach ($settings as $path => $value) {
    require_that(implode($options->xpath($path)) === $value, "$path to be $value");
}
require_that(PTS_IS_DAEMONIZED_SERVER_PROCESS === false, 'not to run as a system service');
require_that(getenv('NO_EXTERNAL_DEPENDENCIES') === '1', 'to leave the package manager alone');
require_that(!ini_get('allow_url_fopen'), 'PHP to open no URL');
require_that(is_file("$home/modules/{$options->Modules->AutoLoadModules}.php"), 'the module');
foreach (glob("$home/modules/*.php") as $module) {
    passthru('php -l ' . escapeshellarg($module), $status);
    require_that($status === 0, "$module to compile");
}

$profile = "$home/test-profiles/$test";
$installed = $options->Installation->EnvironmentDirectory . $test;
require_that(is_dir($profile), "the profile $test");
if ($command === 'batch-install') {
    mkdir($installed, recursive: true);
    chdir($installed);
    foreach (glob($options->Installation->CacheDirectory . '*') as $download) {
        copy($download, basename($download));
    }
    passthru('sh ' . escapeshellarg("$profile/install.sh"));
} else {
    require_that($command === 'batch-run' && getenv('FORCE_TIMES_TO_RUN') === '1', 'one run in batch mode');
    chdir($installed);
    putenv("LOG_FILE=$installed/run.log");
    passthru(getenv('EXECUTE_BINARY_PREPEND') . ' ./' . strtok(basename($test), '-'));
    require_that(!is_file('test-exit-status'), 'the test to succeed');
    $about = simplexml_load_file("$profile/test-definition.xml")->TestInformation;
    [$figure] = sscanf(file_get_contents('run.log'), 'Figure: %s');
    $system = getenv('TEST_RESULTS_IDENTIFIER');
    $saved = $options->Testing->ResultsDirectory . getenv('TEST_RESULTS_NAME');
    mkdir($saved, recursive: true);
    file_put_contents("$saved/composite.xml", <<<XML
        <PhoronixTestSuite><Result>
          <Title>$about->Title</Title><Description/><Scale>$about->ResultScale</Scale>
          <Proportion>$about->Proportion</Proportion><DisplayFormat>BAR_GRAPH</DisplayFormat>
          <Data><Entry><Identifier>$system</Identifier><Value>$figure</Value></Entry></Data>
        </Result></PhoronixTestSuite>
        XML);
}
touch("$home/finished");
