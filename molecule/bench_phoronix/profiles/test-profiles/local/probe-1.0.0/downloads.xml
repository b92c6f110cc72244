<?xml version="1.0"?>
<PhoronixTestSuite>
  <Downloads>
    <Package>
      <FileName>probe.c</FileName>
    </Package>
  </Downloads>
</PhoronixTestSuite>
