package io.workerpool.sample;

import java.awt.Image;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.imageio.IIOException;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.MemoryCacheImageInputStream;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** Shrinks an image to fit a small square, in memory that does not depend on what the image claims about itself. */
final class Thumbnail {

    private static final int SIDE = 128;
    private static final int LONGEST_SIDE = 20_000;
    private static final long MOST_PIXELS = 50_000_000;
    private static final Set<String> FORMATS = Set.of("png", "jpeg", "gif");

    private Thumbnail() {}

    /**
     * Returns the thumbnail as a PNG file.
     *
     * @throws ResponseStatusException with a 4xx status, if the image is of another format, too large or damaged
     */
    static byte[] of(InputStream image) throws IOException {
        var png = new ByteArrayOutputStream();
        ImageIO.write(shrink(decode(image)), "png", png);
        return png.toByteArray();
    }

    private static BufferedImage decode(InputStream image) throws IOException {
        try (var input = new MemoryCacheImageInputStream(image)) {
            ImageReader reader = supported(ImageIO.getImageReaders(input));
            try {
                reader.setInput(input, /* seekForwardOnly= */ true, /* ignoreMetadata= */ true);
                // A JPEG that is cut short only draws a warning, and comes out partly grey.
                var truncated = new AtomicBoolean();
                reader.addIIOReadWarningListener(
                        (source, warning) -> truncated.compareAndSet(false, warning.startsWith("Truncated")));
                BufferedImage decoded = reader.read(0, sampling(reader));
                if (truncated.get()) {
                    throw new IIOException("The image ends early");
                }
                return decoded;
            } catch (IIOException | IllegalArgumentException | IndexOutOfBoundsException e) {
                // The JDK's readers report damage in all three ways.
                throw new ResponseStatusException(HttpStatus.UNPROCESSABLE_CONTENT, "The image is damaged", e);
            } finally {
                reader.dispose();
            }
        }
    }

    private static ImageReader supported(Iterator<ImageReader> readers) throws IOException {
        while (readers.hasNext()) {
            ImageReader reader = readers.next();
            if (FORMATS.contains(reader.getFormatName().toLowerCase(Locale.ROOT))) {
                return reader;
            }
        }
        throw new ResponseStatusException(
                HttpStatus.UNSUPPORTED_MEDIA_TYPE, "The file is not a PNG, JPEG or GIF image");
    }

    /** Checks the size in the header, since a small file can unpack to gigabytes, and skips pixels of a large image. */
    private static ImageReadParam sampling(ImageReader reader) throws IOException {
        int width = reader.getWidth(0);
        int height = reader.getHeight(0);
        int longest = Math.max(width, height);
        if (longest > LONGEST_SIDE || (long) width * height > MOST_PIXELS) {
            throw new ResponseStatusException(
                    HttpStatus.CONTENT_TOO_LARGE,
                    "The image is " + width + " x " + height + " pixels; the limits are " + LONGEST_SIDE
                            + " a side and " + MOST_PIXELS + " in all");
        }
        int step = Math.max(1, longest / (4 * SIDE));
        ImageReadParam sampling = reader.getDefaultReadParam();
        sampling.setSourceSubsampling(step, step, 0, 0);
        return sampling;
    }

    private static BufferedImage shrink(BufferedImage image) {
        double scale = Math.min(1, (double) SIDE / Math.max(image.getWidth(), image.getHeight()));
        int width = Math.max(1, (int) Math.round(image.getWidth() * scale));
        int height = Math.max(1, (int) Math.round(image.getHeight() * scale));
        var small = new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB);
        var graphics = small.createGraphics();
        graphics.drawImage(image.getScaledInstance(width, height, Image.SCALE_AREA_AVERAGING), 0, 0, null);
        graphics.dispose();
        return small;
    }
}
