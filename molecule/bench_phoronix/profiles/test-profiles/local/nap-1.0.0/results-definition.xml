<?xml version="1.0"?>
<PhoronixTestSuite>
  <SystemMonitor><Sensor>sys.time</Sensor></SystemMonitor>
</PhoronixTestSuite>
