<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.annoop</groupId>
    <artifactId>annoop-parent</artifactId>
    <version>0.4.0-SNAPSHOT</version>
  </parent>
  <artifactId>annoop-testing</artifactId>
  <name>Annoop test kit</name>
  <description>Runs an Annoop job in a unit test.</description>

  <properties>
    <module.name>dev.annoop.testing</module.name>
    <slow.phase>integration-test</slow.phase>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.annoop</groupId>
      <artifactId>annoop-runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
