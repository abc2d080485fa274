// A Dicehall bot, for Java 17 or later. Edit decide, run it, and read the report:
//
// java Bot.java HOST PORT NAME 4000 --game liar --house shark

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.lang.reflect.*;
import java.net.Socket;
import java.nio.file.*;
import java.security.*;
import java.util.*;

public class Bot {
    record Bid(String who, int count, int face) {} // who is "you" or "them"

    static class Hand {
        String opponent = "";
        int[] dice = {}; // yours, lowest first
        int theirs; // how many dice they have
        List<Bid> bids = new ArrayList<>(); // oldest first
        int[] shown = {}; // their dice, after the call
        String loser = ""; // "you" or "them", after the call
    }

    // Many matches are open at once, so calls of decide alternate between them.

    /** Liar's dice: "COUNT FACE" bids, and "liar" calls. last is the last showdown, or empty. */
    static String decide(Hand hand, Hand last) {
        if (hand.bids.isEmpty()) return "1 " + hand.dice[0];
        Bid bid = hand.bids.get(hand.bids.size() - 1);
        int fitting = 0;
        for (int die : hand.dice) {
            if (die == bid.face() || die == 6) fitting++; // sixes are wild
        }
        if (bid.count() >= fitting + hand.theirs / 3.0) return "liar";
        return (bid.count() + 1) + " " + bid.face();
    }

    static String otherGames(String[] ask) {
        return switch (ask[1]) {
            case "pig" -> number(ask[4]) < 15 ? "y" : "n"; // ASK pig MINE THEIRS TOTAL
            case "roll" -> number(ask[2]) < 19 ? "y" : "n"; // ASK roll TOTAL, in twentyone
            case "between" -> number(ask[3]) - number(ask[2]) > 4 ? "y" : "n"; // LOW HIGH
            case "bet", "face" -> "1";
            default -> "n";
        };
    }

    // The rest talks to the server, and needs no change.

    static final String USAGE = """
        Usage: java Bot.java [HOST [PORT [NAME [ROUNDS]]]] [--game GAME] [--join CODE]
        With --game pig or liar: --against NAME, or --house rookie|regular|shark|sleuth|all
        With --game pig or liar: --exam sits the exam, after any practice with --house
        With --house or --exam: --lanes 1-1000, for the matches that are open at once""";

    static void fail(String words) {
        System.err.println(words);
        System.exit(1);
    }

    static int number(String word) {
        return Integer.parseInt(word);
    }

    /** Plays one match after another. Its requests start with its prefix, such as "7: ". */
    static class Lane {
        String prefix = "", opponent = "";
        Hand hand = new Hand(), last = new Hand();
        boolean isInPlay;
        String[] question; // the open one, or null

        void remember(String[] words) {
            switch (words[0]) {
                case "MATCH" -> opponent = words[3];
                case "HAND" -> {
                    hand = new Hand();
                    hand.opponent = opponent;
                    hand.dice = words[1].chars().map(digit -> digit - '0').toArray();
                    hand.theirs = number(words[2]);
                }
                case "BID" -> hand.bids.add(new Bid(words[1], number(words[2]), number(words[3])));
                case "SHOWN" -> hand.shown = words[1].chars().map(digit -> digit - '0').toArray();
                case "LOST" -> {
                    hand.loser = words[1];
                    last = hand;
                }
            }
        }

        String answer() {
            return question[1].equals("bid") ? decide(hand, last) : otherGames(question);
        }
    }

    static class Server {
        Socket socket;
        BufferedReader lines;
        int played, wins, unkept;
        volatile boolean isStopping;

        Server(String host, int port) {
            try {
                socket = new Socket(host, port);
                lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            } catch (IOException | IllegalArgumentException error) {
                fail("No server at " + host + " " + port + ": " + error.getMessage());
            }
        }

        /** Sends one request in one write, and returns the words of its final line. */
        String[] ask(String request) throws IOException {
            socket.getOutputStream().write((request + "\n").getBytes(UTF_8));
            return readReply(new Lane());
        }

        String[] readReply(Lane lane) throws IOException {
            for (String line; (line = lines.readLine()) != null; ) {
                String[] words = line.split(" ", -1);
                if (!lane.prefix.isEmpty() && line.startsWith("ERR limit")) return words;
                switch (words[0]) {
                    case "OK", "ASK", "RESULT" -> { return words; }
                    case "ERR", "BYE" -> fail(line);
                    case "STAT", "ROW" -> System.out.println(line);
                    case "TEXT" -> System.out.println(line.substring("TEXT ".length()));
                    case "UNKEPT" -> unkept++;
                    default -> lane.remember(words);
                }
            }
            throw new EOFException();
        }

        /** Plays in waves: one write has a request for each lane, and the replies come in order. */
        void play(String play, int rounds, List<Lane> lanes) throws IOException {
            int mayBegin = lanes.size();
            while (true) {
                var wave = new StringBuilder();
                for (Lane lane : lanes) {
                    if (!lane.isInPlay && rounds > 0 && !isStopping && mayBegin-- > 0) {
                        lane.isInPlay = true;
                        rounds--;
                    }
                    if (!lane.isInPlay) continue;
                    wave.append(lane.prefix + (lane.question == null ? play : lane.answer()) + "\n");
                }
                if (wave.isEmpty()) return;
                socket.getOutputStream().write(wave.toString().getBytes(UTF_8));
                mayBegin = 0;
                for (Lane lane : lanes) {
                    if (!lane.isInPlay) continue;
                    String[] reply = readReply(lane);
                    lane.isInPlay = reply[0].equals("ASK");
                    lane.question = lane.isInPlay ? reply : null;
                    if (reply[0].equals("OK")) rounds = 0; // the table or the exam has no more
                    if (reply[0].equals("ERR")) rounds++; // the lane may have room later
                    if (reply[0].equals("RESULT")) mayBegin += 2; // this one, and a refused one
                    if (reply[0].equals("RESULT")) played++;
                    if (reply[0].equals("RESULT") && reply[2].equals("win")) wins++;
                }
            }
        }

        /** It finds sun.misc.Signal by name, since the compiler warns of any direct use. */
        void stopAtCtrlC() throws ReflectiveOperationException {
            InvocationHandler stop = (proxy, method, values) -> {
                if (isStopping) System.exit(130);
                isStopping = true;
                System.err.println(" Finishing what is open. Press Ctrl-C again to leave.");
                return null;
            };
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            signal.getMethod("handle", signal, handler).invoke(null,
                signal.getConstructor(String.class).newInstance("INT"),
                Proxy.newProxyInstance(Bot.class.getClassLoader(), new Class<?>[] {handler}, stop));
        }
    }

    /** The start of this file's SHA-256, or of its classes' if javac compiled it. */
    static String version() throws IOException, GeneralSecurityException {
        var hash = MessageDigest.getInstance("SHA-256");
        String source = System.getProperty("jdk.launcher.sourcefile");
        if (source != null) {
            hash.update(Files.readAllBytes(Path.of(source)));
        } else {
            for (Class<?> part : Bot.class.getNestMembers()) {
                hash.update(part.getResourceAsStream(part.getName() + ".class").readAllBytes());
            }
        }
        return HexFormat.of().formatHex(hash.digest(), 0, 3);
    }

    public static void main(String[] args) throws Exception {
        String[] words = {"127.0.0.1", "2121", "javabot", "100"};
        var flags = new HashMap<>(Map.of("--lanes", "1000"));
        for (String flag : List.of("--game", "--against", "--house", "--join")) flags.put(flag, "");
        boolean exam = false;
        for (int at = 0, given = 0; at < args.length; at++) {
            String arg = args[at];
            if (arg.equals("--exam")) exam = true;
            else if (flags.containsKey(arg) && at + 1 < args.length) flags.put(arg, args[++at]);
            else if (!arg.startsWith("-") && given < words.length) words[given++] = arg;
            else fail(USAGE);
        }
        String chosen = flags.get("--game"), table = flags.get("--join");
        String against = flags.get("--against"), house = flags.get("--house");
        String opponent = house.isEmpty() ? against : "@" + house;
        if (!words[1].matches("\\d{1,5}") || !words[3].matches("\\d{1,9}")) fail(USAGE);
        if (!house.isEmpty() && !against.isEmpty()) fail(USAGE);
        if (!opponent.isEmpty() && chosen.isEmpty()) fail(USAGE);
        if (exam && !(chosen.matches("pig|liar") && (against + table).isEmpty())) fail(USAGE);
        if (!flags.get("--lanes").matches("[1-9]\\d{0,2}|1000")) fail(USAGE);
        var lanes = new ArrayList<>(List.of(new Lane()));
        if (opponent.startsWith("@") || exam) {
            while (lanes.size() < number(flags.get("--lanes"))) lanes.add(new Lane());
            for (int at = 0; at < lanes.size(); at++) lanes.get(at).prefix = (at + 1) + ": ";
        }

        String version = version(), game = chosen.isEmpty() ? "twentyone" : chosen;
        var server = new Server(words[0], number(words[1]));
        try {
            boolean hasName = !server.ask("bot " + words[2])[3].equals("-");
            server.ask("version " + version);
            if (!table.isEmpty()) game = server.ask("join " + table)[3];
            if (!opponent.isEmpty() && !opponent.startsWith("@")) {
                System.err.println("Waiting for the player " + opponent + " to name you."
                    + " For a house bot, use --house shark.");
            }
            if (!exam) server.stopAtCtrlC(); // an exam that is cut short has nothing to finish
            int rounds = table.isEmpty() ? number(words[3]) : Integer.MAX_VALUE;
            String play = "play " + game + " ";
            if (!exam || !house.isEmpty()) server.play(play + opponent, rounds, lanes);
            if (exam) {
                server.played = server.wins = 0;
                server.play(play + "@exam", Integer.MAX_VALUE, lanes);
            }
            if (hasName && table.isEmpty()) server.ask("stats");
            if (!chosen.isEmpty() && table.isEmpty()) {
                System.out.println("Won " + server.wins + " of " + server.played + ".");
            }
            if (server.unkept > 0) {
                System.out.println("The server could not store " + server.unkept
                    + " of them, so no report has those.");
            }
            if (hasName && server.played > 0 && game.matches("pig|liar")) {
                server.ask("report " + game + " " + version);
            }
        } catch (IOException error) {
            fail("The server hung up.");
        }
    }
}
