<?xml version="1.0" encoding="UTF-8"?>
<!-- Not a module: tests resolve the older Spark from this. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.annoop</groupId>
    <artifactId>annoop-spark-test-bed</artifactId>
    <version>0</version>
    <relativePath>../spark</relativePath>
  </parent>
  <artifactId>annoop-spark-3-test-bed</artifactId>
  <packaging>pom</packaging>

  <properties>
    <spark.version>3.5.6</spark.version>
    <hive.version>2.3.9</hive.version>
  </properties>
</project>
