<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.annoop</groupId>
    <artifactId>annoop-parent</artifactId>
    <version>0.4.0-SNAPSHOT</version>
  </parent>
  <artifactId>annoop-annotations</artifactId>
  <name>Annoop annotations</name>
  <description>The annotations that make a Hadoop mapper or reducer an Annoop job.</description>

  <properties>
    <module.name>dev.annoop</module.name>
  </properties>
</project>
