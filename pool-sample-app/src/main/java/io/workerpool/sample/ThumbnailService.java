package io.workerpool.sample;

import io.workerpool.spring.PooledAsync;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CompletableFuture;
import org.springframework.stereotype.Service;
import org.springframework.web.multipart.MultipartFile;

@Service
class ThumbnailService {

    private final NoticeService notices;
    private final Archive archive;

    ThumbnailService(NoticeService notices, Archive archive) {
        this.notices = notices;
        this.archive = archive;
    }

    /** A queued upload stays on disk, so the pool's capacity is also the most images in memory at once. */
    @PooledAsync("thumbnails")
    public CompletableFuture<byte[]> make(MultipartFile upload) throws IOException {
        try (InputStream image = upload.getInputStream()) {
            byte[] thumbnail = Thumbnail.of(image);
            String name = String.valueOf(upload.getOriginalFilename());
            archive.save(name, thumbnail);
            notices.announce(name, Thread.currentThread().getName());
            return CompletableFuture.completedFuture(thumbnail);
        }
    }
}
