<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="http://xmlns.jcp.org/xml/ns/javaee" version="3.1">
  <servlet>
    <servlet-name>item</servlet-name>
    <jsp-file>/item.jsp</jsp-file>
    <load-on-startup>1</load-on-startup>
  </servlet>
  <servlet-mapping>
    <servlet-name>item</servlet-name>
    <url-pattern>/item</url-pattern>
  </servlet-mapping>
</web-app>
