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

    ThumbnailService(NoticeService notices) {
        this.notices = notices;
    }

    /** A queued upload stays on disk, so the pool's capacity is also the most images in memory at once. */
    @PooledAsync("thumbnails")
    public CompletableFuture<byte[]> make(MultipartFile upload) throws IOException {
        try (InputStream image = upload.getInputStream()) {
            byte[] thumbnail = Thumbnail.of(image);
            notices.announce(
                    String.valueOf(upload.getOriginalFilename()),
                    Thread.currentThread().getName());
            return CompletableFuture.completedFuture(thumbnail);
        }
    }
}
