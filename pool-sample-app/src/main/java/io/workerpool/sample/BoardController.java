package io.workerpool.sample;

import io.workerpool.sample.NoticeService.Mishap;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
class BoardController {

    private static final int LONGEST_TEXT = 200;

    private final NoticeService notices;
    private final Board board;

    BoardController(NoticeService notices, Board board) {
        this.notices = notices;
        this.board = board;
    }

    /** By the time it answers the call is committed, even if the pool is full. */
    @PostMapping("/board")
    @ResponseStatus(HttpStatus.ACCEPTED)
    void post(@RequestParam String text, @RequestParam(defaultValue = "NONE") Mishap mishap) {
        if (text.isBlank() || text.length() > LONGEST_TEXT) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "text must have from 1 to " + LONGEST_TEXT + " characters");
        }
        notices.post(text, mishap);
    }

    @GetMapping("/board")
    List<Board.Entry> latest() {
        return board.latest();
    }
}
