package io.workerpool.sample;

import io.workerpool.PoolFullException;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestPart;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.multipart.MultipartFile;

@RestController
class ThumbnailController {

    private final ThumbnailService thumbnails;

    ThumbnailController(ThumbnailService thumbnails) {
        this.thumbnails = thumbnails;
    }

    @PostMapping(path = "/thumbnails", consumes = MediaType.MULTIPART_FORM_DATA_VALUE)
    CompletableFuture<ResponseEntity<byte[]>> make(@RequestPart MultipartFile image) throws IOException {
        return thumbnails
                .make(image)
                .thenApply(png ->
                        ResponseEntity.ok().contentType(MediaType.IMAGE_PNG).body(png));
    }

    /** Passes the back-pressure on to the client. */
    @ExceptionHandler
    ResponseEntity<ProblemDetail> busy(PoolFullException refusal) {
        return ResponseEntity.of(ProblemDetail.forStatusAndDetail(HttpStatus.SERVICE_UNAVAILABLE, refusal.getMessage()))
                .header(HttpHeaders.RETRY_AFTER, "1")
                .build();
    }
}
