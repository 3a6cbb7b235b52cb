package io.workerpool.spring.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_NOT_FOUND;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.util.MimeType;

/** The files of the live page. A request only picks from this list, and never becomes part of a path. */
final class LivePage {

    static final String FOLDER = "live";

    private record File(String path, MimeType type) {}

    private static final MimeType HTML = new MimeType("text", "html", UTF_8);
    private static final MimeType SCRIPT = new MimeType("text", "javascript", UTF_8);
    private static final MimeType STYLE = new MimeType("text", "css", UTF_8);

    private static final String OWN = "io/workerpool/spring/endpoint/live/";
    private static final String UPLOT = OWN + "uplot/";

    private static final Map<String, File> FILES = Map.of(
            "index.html", new File(OWN + "index.html", HTML),
            "live.js", new File(OWN + "live.js", SCRIPT),
            "charts.js", new File(OWN + "charts.js", SCRIPT),
            "live.css", new File(OWN + "live.css", STYLE),
            "uPlot.iife.min.js", new File(UPLOT + "uPlot.iife.min.js", SCRIPT),
            "uPlot.min.css", new File(UPLOT + "uPlot.min.css", STYLE));

    private static final String SIGNPOST = """
            <!doctype html>
            <meta http-equiv="refresh" content="0; url=live/index.html">
            <title>Pools</title>
            <p>There is no pool 'live'. The live page is at <a href="live/index.html">live/index.html</a>.
            """;

    private LivePage() {}

    static List<String> paths() {
        return FILES.values().stream().map(File::path).toList();
    }

    static WebEndpointResponse<Resource> serve(String folder, String name) {
        File file = FILES.get(name);
        if (file == null || !folder.equals(FOLDER)) {
            return new WebEndpointResponse<>(STATUS_NOT_FOUND);
        }
        // Read here, because WebFlux would read a resource on its event loop.
        try {
            byte[] content =
                    new ClassPathResource(file.path(), LivePage.class.getClassLoader()).getContentAsByteArray();
            return new WebEndpointResponse<>(new ByteArrayResource(content), file.type());
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    /** Leads a browser from the folder to the page. An operation cannot set the header that a redirect needs. */
    static WebEndpointResponse<String> signpost() {
        return new WebEndpointResponse<>(SIGNPOST, STATUS_NOT_FOUND, HTML);
    }
}
