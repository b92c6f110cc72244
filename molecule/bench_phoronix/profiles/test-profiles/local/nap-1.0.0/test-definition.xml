<?xml version="1.0"?>
<PhoronixTestSuite>
  <TestInformation>
    <Title>Nap</Title>
    <Description>Sleeps for 2.5 s, timed by PTS.</Description>
    <ResultScale>Seconds</ResultScale>
    <Proportion>LIB</Proportion>
  </TestInformation>
  <TestProfile>
    <Version>1.0.0</Version>
    <SupportedPlatforms>Linux</SupportedPlatforms>
    <TestType>System</TestType>
    <License>Free</License>
    <Status>Verified</Status>
  </TestProfile>
</PhoronixTestSuite>
