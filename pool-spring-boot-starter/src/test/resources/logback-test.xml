<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%level %logger [%X{order}]: %message%n</pattern>
    </encoder>
  </appender>
  <!-- Many tests fail a start on purpose. -->
  <logger name="org.springframework.boot.diagnostics" level="OFF"/>
  <logger name="org.springframework.context.annotation.AnnotationConfigApplicationContext" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
