<?php
// Starts PTS. Where root can write to /etc, as in a container, PTS takes itself for a system service
// and drops our settings for its defaults, which use the network. The first definition of a constant stays.
define('PTS_IS_DAEMONIZED_SERVER_PROCESS', false);

require getenv('PTS_DIR') . '/pts-core/phoronix-test-suite.php';
