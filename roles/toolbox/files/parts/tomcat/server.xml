<?xml version="1.0" encoding="UTF-8"?>
<!-- The benchmark's start.sh sets the properties. There is no shutdown port and no access log. -->
<Server port="-1">
  <Listener className="layercost.DeploymentCheck"/>
  <Service name="Catalina">
    <Connector address="${layercost.address}" port="${layercost.port}"
               maxThreads="${layercost.workers}" minSpareThreads="${layercost.workers}"
               acceptCount="4096" maxConnections="-1" maxKeepAliveRequests="-1" keepAliveTimeout="300000"/>
    <Engine name="Catalina" defaultHost="localhost">
      <Host name="localhost" appBase="webapps" autoDeploy="false" failCtxIfServletStartFails="true"/>
    </Engine>
  </Service>
</Server>
