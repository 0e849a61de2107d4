package com.example.storefront;

import java.io.IOException;
import java.nio.file.*;
import org.springframework.web.bind.annotation.*;
import org.springframework.web.multipart.MultipartFile;

@RestController
public class ThemeController {
    private static final Path FONTS = Path.of("/srv/storefront/fonts");

    @PostMapping("/theme/fonts")
    public void install(@RequestParam("font") MultipartFile font) throws IOException {
        String name = font.getOriginalFilename();
        if (name == null || !name.endsWith(".woff2") || font.getSize() > 2_000_000) {
            throw new IllegalArgumentException("not a font");
        }
        Path target = FONTS.resolve(name);
        Files.write(target, font.getBytes());
    }
}
