<?xml version="1.0"?>
<PhoronixTestSuite>
  <TestInformation>
    <Title>Broken</Title>
    <Description>Does not install.</Description>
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
