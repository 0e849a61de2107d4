import java.io.File;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.*;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.multipart.MultipartFile;
import org.springframework.web.util.HtmlUtils;

@RestController
class Spring {
    JdbcTemplate jdbc;

    @GetMapping("/users")
    Object usersBad89(@RequestParam String name) {
        return jdbc.queryForList("select * from users where name = '" + name + "'");
    }

    @GetMapping("/users")
    Object usersOk(@RequestParam String name) {
        return jdbc.queryForList("select * from users where name = ?", name);
    }

    @GetMapping("/hello")
    String helloBad79(String name) {
        return "<h1>Hello " + name + "</h1>";
    }

    @GetMapping("/hello")
    String helloOk(String name) {
        return "<h1>Hello " + HtmlUtils.htmlEscape(name) + "</h1>";
    }

    @GetMapping("/entity")
    Object entityBad79(@RequestHeader String name) {
        return ResponseEntity.status(404).body("<p>No " + name);
    }

    @PostMapping("/echo")
    Object jsonOk(@RequestBody Order order) {
        return ResponseEntity.ok(order);
    }

    @GetMapping("/leave")
    String leaveBad601(@RequestParam String next) {
        return "redirect:" + next;
    }

    @GetMapping("/leave")
    String leaveOk(@RequestParam String name) {
        return "redirect:/users/" + name;
    }

    @PostMapping("/upload")
    void uploadBad22(MultipartFile upload) throws Exception {
        upload.transferTo(new File("/srv", upload.getOriginalFilename()));
    }

    @PostMapping("/proxy")
    void proxyBad918(@RequestBody Order order) {
        new RestTemplate().getForObject(order.getCallback(), String.class);
    }

    @PostMapping("/formula")
    void formulaBad94(@RequestBody String formula) {
        new SpelExpressionParser().parseExpression(formula).getValue();
    }
}
