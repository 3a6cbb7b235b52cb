package io.workerpool.sample;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.workerpool.spring.PooledAsync;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;

/** Keeps the latest thumbnail of each image in a directory, which may be a network share that comes and goes. */
@Service
class Archive {

    private final Path directory;

    Archive(@Value("${sample.archive}") String directory) {
        this.directory = Path.of(directory);
    }

    /** The key is held through the retries, so an older thumbnail never overwrites a newer one. */
    @PooledAsync(value = "archive", key = "#image", attempts = 6)
    public void save(String image, byte[] thumbnail) throws IOException {
        // The uploader chose the name, so it must not become a path.
        Path file = directory.resolve(UUID.nameUUIDFromBytes(image.getBytes(UTF_8)) + ".png");
        Files.createDirectories(directory);
        Files.write(file, thumbnail);
    }
}
