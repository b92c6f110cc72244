#!/bin/sh
# Tomcat with H2, without its sample applications, clustering and translations.
set -eu

home=/opt/tomcat
mkdir -p release classes $home/bin $home/conf
tar -xzf downloads/tomcat-*.tar.gz -C release --strip-components=1 --no-same-owner
rm release/lib/tomcat-i18n-*.jar release/lib/catalina-ant.jar release/lib/catalina-ha.jar release/lib/catalina-tribes.jar
cp -R release/lib release/LICENSE release/NOTICE $home/
cp release/bin/bootstrap.jar release/bin/tomcat-juli.jar $home/bin/
cp release/conf/catalina.properties release/conf/web.xml context.xml logging.properties server.xml $home/conf/
cp downloads/h2-*.jar $home/lib/h2.jar
install layercost-tomcat layercost-h2 /usr/local/bin/

javac -cp "$home/lib/*" -d classes ./*.java
# Java's logging looks for its formatter beside the bootstrap classes, which cannot see Tomcat's own.
jar --create --file $home/bin/log-format.jar -C classes layercost/BriefFormatter.class
jar --create --file $home/lib/deployment-check.jar -C classes layercost/DeploymentCheck.class
