package io.workerpool.sample;

import static io.workerpool.sample.RunningSample.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import java.io.File;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;

/** Debian's Chromium, without a window. Both programs' paths are given, so Selenium downloads nothing. */
final class Browser {

    /** It warns that no typed DevTools binding fits the browser, and none is used. A field keeps the level alive. */
    private static final Logger SELENIUM_LOG = Logger.getLogger("org.openqa.selenium");

    private final ChromeDriver driver;

    Browser() {
        File chromium = Programs.require("/usr/bin/chromium");
        File chromedriver = Programs.require("/usr/bin/chromedriver");

        SELENIUM_LOG.setLevel(Level.SEVERE);
        var logs = new LoggingPreferences();
        logs.enable(LogType.BROWSER, Level.ALL);
        logs.enable(LogType.PERFORMANCE, Level.ALL);
        ChromeOptions options = new ChromeOptions()
                .setBinary(chromium)
                .addArguments(
                        "--headless",
                        "--window-size=1280,900",
                        "--no-sandbox", // The sandbox does not start as root, or in most containers.
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        options.setCapability(ChromeOptions.LOGGING_PREFS, logs);
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(chromedriver)
                        .build(),
                options);
    }

    /** Opens the page with empty logs. */
    void open(URI page) {
        driver.get("about:blank");
        requests();
        errors();
        driver.get(page.toString());
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    int count(String selector) {
        return driver.findElements(By.cssSelector(selector)).size();
    }

    /** Returns the text of all that matches and is shown, read in one step because the page keeps changing. */
    String text(String selector) {
        return (String) run("""
                return [...document.querySelectorAll(arguments[0])]
                    .filter(element => element.checkVisibility()).map(element => element.textContent).join("\\n")
                """, selector);
    }

    void awaitText(String selector, String pattern) {
        eventually(() -> assertThat(text(selector)).as(selector).containsPattern(pattern));
    }

    static void eventually(Runnable assertion) {
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(200)).untilAsserted(assertion::run);
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    void emulate(int width, int height, String colorScheme) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colorScheme))));
    }

    /** Returns the method and URL of each request since the last call. */
    List<String> requests() {
        return driver.manage().logs().get(LogType.PERFORMANCE).getAll().stream()
                .map(entry -> JsonPath.parse(entry.getMessage()))
                .filter(event -> "Network.requestWillBeSent".equals(event.read("$.message.method")))
                .map(event -> event.read("$.message.params.request.method") + " "
                        + event.read("$.message.params.request.url"))
                .filter(request -> !request.startsWith("GET data:"))
                .toList();
    }

    /** Returns the errors since the last call. They include whatever a content security policy has blocked. */
    List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .toList();
    }

    void quit() {
        driver.quit();
    }
}
