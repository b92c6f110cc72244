<?xml version="1.0"?>
<PhoronixTestSuite>
  <TestInformation>
    <Title>Probe</Title>
    <Description>Prints the magic number of the filesystem that it runs on.</Description>
    <ResultScale>Points</ResultScale>
    <Proportion>HIB</Proportion>
  </TestInformation>
  <TestProfile>
    <Version>1.0.0</Version>
    <SupportedPlatforms>Linux</SupportedPlatforms>
    <TestType>System</TestType>
    <License>Free</License>
    <Status>Verified</Status>
  </TestProfile>
</PhoronixTestSuite>
