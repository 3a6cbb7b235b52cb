<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- With no parent and no BOM, so that it gets the versions that the starter itself asks for. -->
  <groupId>consumer</groupId>
  <artifactId>unmanaged</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>io.workerpool</groupId>
      <artifactId>pool-spring-boot-starter</artifactId>
      <version>${pool.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.9.0</version>
        <configuration>
          <includeGroupIds>org.springframework,io.micrometer</includeGroupIds>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
