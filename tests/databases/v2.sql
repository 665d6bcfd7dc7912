BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('v2');
CREATE TABLE answers (
	task_id INTEGER NOT NULL, 
	question TEXT NOT NULL, 
	item TEXT NOT NULL, 
	value JSON NOT NULL, 
	CONSTRAINT pk_answers PRIMARY KEY (task_id, question, item), 
	CONSTRAINT fk_answers_task_id FOREIGN KEY(task_id) REFERENCES tasks (id)
);
INSERT INTO "answers" VALUES(1,'mark','alpha','"veto"');
INSERT INTO "answers" VALUES(1,'mark','monday','"veto"');
INSERT INTO "answers" VALUES(1,'mark','north','"veto"');
INSERT INTO "answers" VALUES(1,'mark','about','"veto"');
INSERT INTO "answers" VALUES(1,'mark','friday','"veto"');
INSERT INTO "answers" VALUES(1,'mark','south','"veto"');
INSERT INTO "answers" VALUES(1,'mark','omega','"veto"');
INSERT INTO "answers" VALUES(1,'mark','rink','"keep"');
INSERT INTO "answers" VALUES(1,'mark','comet','"keep"');
INSERT INTO "answers" VALUES(1,'mark','after','"veto"');
INSERT INTO "answers" VALUES(1,'mark','quite','"veto"');
INSERT INTO "answers" VALUES(1,'mark','the','"veto"');
INSERT INTO "answers" VALUES(2,'mark','alpha','"veto"');
INSERT INTO "answers" VALUES(2,'mark','monday','"veto"');
INSERT INTO "answers" VALUES(2,'mark','north','"veto"');
INSERT INTO "answers" VALUES(2,'mark','about','"veto"');
INSERT INTO "answers" VALUES(2,'mark','friday','"veto"');
INSERT INTO "answers" VALUES(2,'mark','south','"veto"');
INSERT INTO "answers" VALUES(2,'mark','omega','"veto"');
INSERT INTO "answers" VALUES(2,'mark','rink','"keep"');
INSERT INTO "answers" VALUES(2,'mark','comet','"keep"');
INSERT INTO "answers" VALUES(2,'mark','after','"veto"');
INSERT INTO "answers" VALUES(2,'mark','quite','"veto"');
INSERT INTO "answers" VALUES(2,'mark','the','"veto"');
CREATE TABLE documents (
	study_id INTEGER NOT NULL, 
	gold BOOLEAN NOT NULL, 
	split TEXT NOT NULL, 
	name TEXT NOT NULL, 
	position INTEGER NOT NULL, 
	label TEXT NOT NULL, 
	content JSON NOT NULL, 
	CONSTRAINT pk_documents PRIMARY KEY (study_id, gold, split, name), 
	CONSTRAINT fk_documents_study_id FOREIGN KEY(study_id) REFERENCES studies (id)
);
INSERT INTO "documents" VALUES(1,0,'train','1',0,'sport','"friday after today rink omega south and about the"');
INSERT INTO "documents" VALUES(1,0,'train','2',1,'astro','"with some quite very the comet monday alpha north"');
INSERT INTO "documents" VALUES(1,0,'train','3',2,'sport','"south skate the very friday omega about and after"');
INSERT INTO "documents" VALUES(1,0,'train','4',3,'astro','"north today after comet quite very the monday alpha"');
INSERT INTO "documents" VALUES(1,0,'train','5',4,'sport','"about quite friday omega south skate again after with"');
INSERT INTO "documents" VALUES(1,0,'train','6',5,'astro','"comet monday some north with the again alpha about"');
INSERT INTO "documents" VALUES(1,0,'train','7',6,'sport','"the some south puck today quite omega friday after"');
INSERT INTO "documents" VALUES(1,0,'train','8',7,'astro','"today about monday alpha again some north comet with"');
INSERT INTO "documents" VALUES(1,0,'train','9',8,'sport','"the omega skate quite after friday very some south"');
INSERT INTO "documents" VALUES(1,0,'train','10',9,'astro','"alpha north the some today comet about monday and"');
INSERT INTO "documents" VALUES(1,0,'train','11',10,'sport','"with today quite friday omega very puck the south"');
INSERT INTO "documents" VALUES(1,0,'train','12',11,'astro','"alpha today orbit quite north monday after some with"');
INSERT INTO "documents" VALUES(1,0,'train','13',12,'sport','"goal south today quite and some friday omega very"');
INSERT INTO "documents" VALUES(1,0,'train','14',13,'astro','"rocket very again alpha north about the and monday"');
INSERT INTO "documents" VALUES(1,0,'train','15',14,'sport','"south again some omega friday after rink very the"');
INSERT INTO "documents" VALUES(1,0,'train','16',15,'astro','"with north today moon alpha some and after monday"');
INSERT INTO "documents" VALUES(1,0,'train','17',16,'sport','"today quite with very friday omega south rink some"');
INSERT INTO "documents" VALUES(1,0,'train','18',17,'astro','"alpha and after very north quite monday orbit with"');
INSERT INTO "documents" VALUES(1,0,'train','19',18,'sport','"rink about with friday and south today omega some"');
INSERT INTO "documents" VALUES(1,0,'train','20',19,'astro','"orbit quite alpha the and today very north monday"');
INSERT INTO "documents" VALUES(1,0,'train','21',20,'sport','"south omega after again goal about and friday very"');
INSERT INTO "documents" VALUES(1,0,'train','22',21,'astro','"north monday with rocket quite the very alpha again"');
INSERT INTO "documents" VALUES(1,0,'train','23',22,'sport','"again with south today about friday and goal omega"');
INSERT INTO "documents" VALUES(1,0,'train','24',23,'astro','"about very after the alpha north rocket monday again"');
INSERT INTO "documents" VALUES(1,0,'train','25',24,'sport','"with very south after friday omega skate again quite"');
INSERT INTO "documents" VALUES(1,0,'train','26',25,'astro','"some about with north today monday moon alpha quite"');
INSERT INTO "documents" VALUES(1,0,'train','27',26,'sport','"quite south rink again some omega with friday today"');
INSERT INTO "documents" VALUES(1,0,'train','28',27,'astro','"quite alpha after some rocket monday the north and"');
INSERT INTO "documents" VALUES(1,0,'train','29',28,'sport','"friday about some after and goal very south omega"');
INSERT INTO "documents" VALUES(1,0,'train','30',29,'astro','"the north and monday rocket alpha again very with"');
INSERT INTO "documents" VALUES(1,0,'train','31',30,'sport','"friday south again rink today some omega with the"');
INSERT INTO "documents" VALUES(1,0,'train','32',31,'astro','"very alpha monday the some orbit with after north"');
INSERT INTO "documents" VALUES(1,0,'train','33',32,'sport','"with omega about quite the skate south again friday"');
INSERT INTO "documents" VALUES(1,0,'train','34',33,'astro','"monday with north quite orbit today alpha very again"');
INSERT INTO "documents" VALUES(1,0,'train','35',34,'sport','"rink again quite omega some today friday very south"');
INSERT INTO "documents" VALUES(1,0,'train','36',35,'astro','"moon north the monday about again alpha after very"');
INSERT INTO "documents" VALUES(1,0,'train','37',36,'sport','"quite with goal south friday very omega and the"');
INSERT INTO "documents" VALUES(1,0,'train','38',37,'astro','"today north alpha some monday after very comet and"');
INSERT INTO "documents" VALUES(1,0,'train','39',38,'sport','"today and rink very friday omega south again quite"');
INSERT INTO "documents" VALUES(1,0,'train','40',39,'astro','"monday again very orbit the north alpha some and"');
INSERT INTO "documents" VALUES(1,0,'test','1',0,'sport','"today south friday puck some omega very again and"');
INSERT INTO "documents" VALUES(1,0,'test','2',1,'astro','"again after alpha north monday some comet very about"');
INSERT INTO "documents" VALUES(1,0,'test','3',2,'sport','"again very south today with omega and friday skate"');
INSERT INTO "documents" VALUES(1,0,'test','4',3,'astro','"comet very monday today alpha north some after again"');
INSERT INTO "documents" VALUES(1,0,'test','5',4,'sport','"very rink omega today quite friday south again after"');
INSERT INTO "documents" VALUES(1,0,'test','6',5,'astro','"moon with today north alpha after monday quite very"');
INSERT INTO "documents" VALUES(1,0,'test','7',6,'sport','"the south about today omega some friday again puck"');
INSERT INTO "documents" VALUES(1,0,'test','8',7,'astro','"north again today about alpha the monday some moon"');
INSERT INTO "documents" VALUES(1,0,'test','9',8,'sport','"south some the and quite omega friday today puck"');
INSERT INTO "documents" VALUES(1,0,'test','10',9,'astro','"about north alpha monday again and today the comet"');
INSERT INTO "documents" VALUES(1,0,'test','11',10,'sport','"after the south quite about puck omega with friday"');
INSERT INTO "documents" VALUES(1,0,'test','12',11,'astro','"alpha orbit after north again quite with very monday"');
INSERT INTO "documents" VALUES(1,0,'test','13',12,'sport','"the very today rink and after south omega friday"');
INSERT INTO "documents" VALUES(1,0,'test','14',13,'astro','"alpha again today comet monday north quite and after"');
INSERT INTO "documents" VALUES(1,0,'test','15',14,'sport','"after friday very some with and skate south omega"');
INSERT INTO "documents" VALUES(1,0,'test','16',15,'astro','"monday orbit the north about again alpha quite with"');
INSERT INTO "documents" VALUES(1,0,'test','17',16,'sport','"some south omega friday with very puck again the"');
INSERT INTO "documents" VALUES(1,0,'test','18',17,'astro','"the alpha monday very today with and moon north"');
INSERT INTO "documents" VALUES(1,0,'test','19',18,'sport','"with friday the south omega skate quite about and"');
INSERT INTO "documents" VALUES(1,0,'test','20',19,'astro','"north today again very quite moon monday alpha with"');
INSERT INTO "documents" VALUES(1,0,'ood','1',0,'sport','"after again with monday north rink today alpha quite"');
INSERT INTO "documents" VALUES(1,0,'ood','2',1,'astro','"today orbit some about quite omega again south friday"');
INSERT INTO "documents" VALUES(1,0,'ood','3',2,'sport','"puck monday alpha after north the again very with"');
INSERT INTO "documents" VALUES(1,0,'ood','4',3,'astro','"orbit omega again the friday about and some south"');
INSERT INTO "documents" VALUES(1,0,'ood','5',4,'sport','"about some north monday alpha very with again goal"');
INSERT INTO "documents" VALUES(1,0,'ood','6',5,'astro','"omega after today south again friday orbit very the"');
INSERT INTO "documents" VALUES(1,0,'ood','7',6,'sport','"alpha after north the monday very today and goal"');
INSERT INTO "documents" VALUES(1,0,'ood','8',7,'astro','"and the again after friday south omega rocket today"');
INSERT INTO "documents" VALUES(1,0,'ood','9',8,'sport','"today alpha monday goal north some about very with"');
INSERT INTO "documents" VALUES(1,0,'ood','10',9,'astro','"with omega very friday again south comet after about"');
INSERT INTO "documents" VALUES(1,0,'ood','11',10,'sport','"alpha quite monday with rink north again the some"');
INSERT INTO "documents" VALUES(1,0,'ood','12',11,'astro','"moon very south after today omega again friday quite"');
INSERT INTO "documents" VALUES(1,0,'ood','13',12,'sport','"the goal north and some alpha after very monday"');
INSERT INTO "documents" VALUES(1,0,'ood','14',13,'astro','"today and quite friday comet omega some with south"');
INSERT INTO "documents" VALUES(1,0,'ood','15',14,'sport','"today skate the monday alpha after and about north"');
INSERT INTO "documents" VALUES(1,0,'ood','16',15,'astro','"moon after omega very south with friday again today"');
INSERT INTO "documents" VALUES(1,0,'ood','17',16,'sport','"north the monday puck alpha with very about quite"');
INSERT INTO "documents" VALUES(1,0,'ood','18',17,'astro','"some south friday the moon very about omega again"');
INSERT INTO "documents" VALUES(1,0,'ood','19',18,'sport','"north again the skate some about today monday alpha"');
INSERT INTO "documents" VALUES(1,0,'ood','20',19,'astro','"south today and omega friday rocket some again with"');
INSERT INTO "documents" VALUES(1,0,'ood','21',20,'sport','"monday after alpha and north with about very puck"');
INSERT INTO "documents" VALUES(1,0,'ood','22',21,'astro','"today friday south about omega the very moon again"');
INSERT INTO "documents" VALUES(1,0,'ood','23',22,'sport','"quite north and very puck monday alpha the after"');
INSERT INTO "documents" VALUES(1,0,'ood','24',23,'astro','"quite about with after south moon some friday omega"');
INSERT INTO "documents" VALUES(1,0,'ood','25',24,'sport','"today some alpha the north quite monday puck very"');
INSERT INTO "documents" VALUES(1,0,'ood','26',25,'astro','"about friday the comet after south with again omega"');
INSERT INTO "documents" VALUES(1,0,'ood','27',26,'sport','"alpha north and very monday goal quite today some"');
INSERT INTO "documents" VALUES(1,0,'ood','28',27,'astro','"friday very with comet the south about after omega"');
INSERT INTO "documents" VALUES(1,0,'ood','29',28,'sport','"north monday again with quite and after puck alpha"');
INSERT INTO "documents" VALUES(1,0,'ood','30',29,'astro','"rocket very with again the omega some friday south"');
CREATE TABLE events (
	id INTEGER NOT NULL, 
	study_id INTEGER NOT NULL, 
	happened_at DOUBLE NOT NULL, 
	kind TEXT NOT NULL, 
	worker_id INTEGER, 
	details JSON NOT NULL, 
	CONSTRAINT pk_events PRIMARY KEY (id), 
	CONSTRAINT fk_events_study_id FOREIGN KEY(study_id) REFERENCES studies (id), 
	CONSTRAINT fk_events_worker_id FOREIGN KEY(worker_id) REFERENCES workers (id)
);
CREATE TABLE "models" (
	id INTEGER NOT NULL, 
	study_id INTEGER NOT NULL, 
	arm TEXT, 
	path TEXT, 
	edition INTEGER NOT NULL, 
	round INTEGER NOT NULL, 
	parent_id INTEGER, 
	state TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	claimed_until DOUBLE NOT NULL, 
	error TEXT, 
	scores JSON, 
	decisions JSON, 
	basis JSON, 
	summary JSON, 
	content JSON, 
	gold TEXT, 
	baseline TEXT, 
	CONSTRAINT pk_models PRIMARY KEY (id), 
	CONSTRAINT fk_models_study_id FOREIGN KEY(study_id) REFERENCES studies (id), 
	CONSTRAINT uq_models_study_id_arm_path_edition UNIQUE (study_id, arm, path, edition), 
	CONSTRAINT fk_models_parent_id FOREIGN KEY(parent_id) REFERENCES models (id), 
	CONSTRAINT uq_models_study_id_gold UNIQUE (study_id, gold), 
	CONSTRAINT uq_models_study_id_baseline UNIQUE (study_id, baseline), 
	CONSTRAINT ck_models_arm_gold_or_baseline CHECK (CASE WHEN arm IS NULL THEN (gold IS NULL) <> (baseline IS NULL) ELSE gold IS NULL AND baseline IS NULL END)
);
INSERT INTO "models" VALUES(1,1,'crowd','',0,0,NULL,'grown',0,1000005.0,NULL,'{"test": {"accuracy": 1.0, "balanced_accuracy": 1.0, "macro_f1": 1.0, "auc": 1.0, "share:astro": 0.5, "share:sport": 0.5}, "ood": {"accuracy": 0.0, "balanced_accuracy": 0.0, "macro_f1": 0.0, "auc": 0.0, "share:astro": 0.5, "share:sport": 0.5}}','{"evidence": {}, "n_undecided": {}}','[]','{"top_features": {"alpha": 1.1990497824208453, "monday": 1.1464936485110435, "north": 1.139658763613169, "friday": 1.121967244539865, "omega": 1.0934416165891716, "south": 1.07088967931444, "about": 0.5365295488268473, "after": 0.5078549977089468, "rink": 0.47918143370582206, "comet": 0.46062927528141606, "orbit": 0.44237393881885284, "again": 0.4227174753898469, "quite": 0.4184354735655945, "some": 0.3962792684633586, "today": 0.3843478112610381}, "inferred": {}, "examples": []}',NULL,NULL,NULL);
INSERT INTO "models" VALUES(2,1,NULL,NULL,0,0,NULL,'grown',0,1000005.0,NULL,'{"test": {"accuracy": 1.0, "balanced_accuracy": 1.0, "macro_f1": 1.0, "auc": 1.0, "share:astro": 0.5, "share:sport": 0.5}, "ood": {"accuracy": 1.0, "balanced_accuracy": 1.0, "macro_f1": 1.0, "auc": 1.0, "share:astro": 0.5, "share:sport": 0.5}}','{"evidence": {}, "n_undecided": {}}','[]','{"top_features": {"orbit": 1.6107055016007148, "rink": 1.5147131506981306, "comet": 1.4703662278739749, "goal": 1.3302654744986533, "skate": 1.3302654744986533, "rocket": 1.129897345842613, "moon": 0.8964090419524334, "puck": 0.6265599096154297}, "inferred": {}, "examples": []}',NULL,'topic',NULL);
INSERT INTO "models" VALUES(3,1,'crowd','1',0,1,1,'grown',0,1000005.0,NULL,'{"test": {"accuracy": 1.0, "balanced_accuracy": 1.0, "macro_f1": 1.0, "auc": 1.0, "share:astro": 0.5, "share:sport": 0.5}, "ood": {"accuracy": 1.0, "balanced_accuracy": 1.0, "macro_f1": 1.0, "auc": 1.0, "share:astro": 0.5, "share:sport": 0.5}}','{"evidence": {"about": -1.386294, "after": -1.386294, "alpha": -1.386294, "friday": -1.386294, "monday": -1.386294, "north": -1.386294, "omega": -1.386294, "quite": -1.386294, "south": -1.386294, "the": -1.386294}, "n_undecided": {"comet": 1, "rink": 1}}','[1]','{"top_features": {"orbit": 1.5791192935474216, "rink": 1.4700169678766244, "comet": 1.46985442660422, "skate": 1.3567816232946588, "goal": 1.3177650298736208, "rocket": 1.107830570972083, "moon": 0.8894134948238103, "today": 0.6288002854870813, "puck": 0.5877366989233807, "some": 0.45291032720973257, "again": 0.41514975032496254, "with": 0.41465943533480126, "and": 0.39896208721646015, "very": 0.3814652083320071}, "inferred": {}, "examples": [{"fixed": true, "truth": "astro", "explanation": {"label": "astro", "probability": null, "weights": {"comet": 0.41430267691612244, "with": 0.009215319529175758, "very": 0.0020699533633887768}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "28"}}, {"fixed": true, "truth": "sport", "explanation": {"label": "sport", "probability": null, "weights": {"rink": 0.47747334837913513, "with": -0.023355871438980103, "some": -0.023212840780615807, "again": -0.003927163779735565}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "11"}}]}','{"explanations": [{"label": "astro", "probability": null, "weights": {"alpha": 0.09116870164871216, "monday": 0.08611007034778595, "north": 0.08546000719070435, "about": -0.023140577599406242}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "6"}, {"label": "sport", "probability": null, "weights": {"friday": 0.09628627449274063, "south": 0.08596273511648178, "omega": 0.08569642901420593, "rink": 0.049328744411468506}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "1"}, {"label": "astro", "probability": null, "weights": {"comet": 0.038389239460229874, "after": -0.019778791815042496, "quite": -0.018475111573934555, "the": 0.00020031975873280317}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "4"}], "can_endorse": true}',NULL,NULL);
INSERT INTO "models" VALUES(4,1,'crowd','2',0,1,1,'grown',0,1000005.0,NULL,'{"test": {"accuracy": 1.0, "balanced_accuracy": 1.0, "macro_f1": 1.0, "auc": 1.0, "share:astro": 0.5, "share:sport": 0.5}, "ood": {"accuracy": 1.0, "balanced_accuracy": 1.0, "macro_f1": 1.0, "auc": 1.0, "share:astro": 0.5, "share:sport": 0.5}}','{"evidence": {"about": -1.386294, "after": -1.386294, "alpha": -1.386294, "friday": -1.386294, "monday": -1.386294, "north": -1.386294, "omega": -1.386294, "quite": -1.386294, "south": -1.386294, "the": -1.386294}, "n_undecided": {"comet": 1, "rink": 1}}','[1, 2]','{"top_features": {"orbit": 1.5791192935474216, "rink": 1.4700169678766244, "comet": 1.46985442660422, "skate": 1.3567816232946588, "goal": 1.3177650298736208, "rocket": 1.107830570972083, "moon": 0.8894134948238103, "today": 0.6288002854870813, "puck": 0.5877366989233807, "some": 0.45291032720973257, "again": 0.41514975032496254, "with": 0.41465943533480126, "and": 0.39896208721646015, "very": 0.3814652083320071}, "inferred": {}, "examples": [{"fixed": true, "truth": "astro", "explanation": {"label": "astro", "probability": null, "weights": {"comet": 0.41430267691612244, "with": 0.009215319529175758, "very": 0.0020699533633887768}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "28"}}, {"fixed": true, "truth": "sport", "explanation": {"label": "sport", "probability": null, "weights": {"rink": 0.47747334837913513, "with": -0.023355871438980103, "some": -0.023212840780615807, "again": -0.003927163779735565}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "11"}}]}','{"explanations": [{"label": "astro", "probability": null, "weights": {"alpha": 0.09116870164871216, "monday": 0.08611007034778595, "north": 0.08546000719070435, "about": -0.023140577599406242}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "6"}, {"label": "sport", "probability": null, "weights": {"friday": 0.09628627449274063, "south": 0.08596273511648178, "omega": 0.08569642901420593, "rink": 0.049328744411468506}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "1"}, {"label": "astro", "probability": null, "weights": {"comet": 0.038389239460229874, "after": -0.019778791815042496, "quite": -0.018475111573934555, "the": 0.00020031975873280317}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "4"}], "can_endorse": true}',NULL,NULL);
INSERT INTO "models" VALUES(5,1,'crowd','1.1',0,2,3,'collecting',0,0.0,NULL,NULL,NULL,NULL,NULL,'{"explanations": [{"label": "astro", "probability": null, "weights": {"orbit": 0.4317558705806732, "today": -0.04357808828353882, "with": 0.006014229264110327, "some": 0.005477318540215492}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "12"}, {"label": "sport", "probability": null, "weights": {"goal": 0.4422515034675598, "and": -0.018845096230506897, "very": -0.01236974261701107, "again": -0.000945358828175813}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "21"}, {"label": "sport", "probability": null, "weights": {"skate": 0.4645395278930664}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "3"}], "can_endorse": true}',NULL,NULL);
INSERT INTO "models" VALUES(6,1,'crowd','2.1',0,2,4,'collecting',0,0.0,NULL,NULL,NULL,NULL,NULL,'{"explanations": [{"label": "astro", "probability": null, "weights": {"orbit": 0.4317558705806732, "today": -0.04357808828353882, "with": 0.006014229264110327, "some": 0.005477318540215492}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "12"}, {"label": "sport", "probability": null, "weights": {"goal": 0.4422515034675598, "and": -0.018845096230506897, "very": -0.01236974261701107, "again": -0.000945358828175813}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "21"}, {"label": "sport", "probability": null, "weights": {"skate": 0.4645395278930664}, "classes": [], "document": null, "conditions": {}, "fidelity": null, "bias": null, "flipped": null, "rule": null, "remark": "", "modality": "text", "document_id": "3"}], "can_endorse": true}',NULL,NULL);
CREATE TABLE predictions (
	model_id INTEGER NOT NULL, 
	split TEXT NOT NULL, 
	probabilities BLOB NOT NULL, 
	CONSTRAINT pk_predictions PRIMARY KEY (model_id, split), 
	CONSTRAINT fk_predictions_model_id FOREIGN KEY(model_id) REFERENCES models (id)
);
INSERT INTO "predictions" VALUES(2,'test',X'60027874699ABB3FB4FF70D1B28CEC3F17C8B45B2270EE3F957EB344DAFDA83FE0FD2D83A920AD3F2220CD67F52DEE3F17C8B45B2270EE3F957EB344DAFDA83F20B7F89CD981A43F8E743066E2B7EE3F384AE164B26FED3F3EAEF5D86C82B43F60027874699ABB3FB4FF70D1B28CEC3F384AE164B26FED3F3EAEF5D86C82B43F60027874699ABB3FB4FF70D1B28CEC3F17C8B45B2270EE3F957EB344DAFDA83F60027874699ABB3FB4FF70D1B28CEC3F17C8B45B2270EE3F957EB344DAFDA83F20B7F89CD981A43F8E743066E2B7EE3F17C8B45B2270EE3F957EB344DAFDA83FE0FD2D83A920AD3F2220CD67F52DEE3F17C8B45B2270EE3F957EB344DAFDA83F60027874699ABB3FB4FF70D1B28CEC3F384AE164B26FED3F3EAEF5D86C82B43FE0FD2D83A920AD3F2220CD67F52DEE3F384AE164B26FED3F3EAEF5D86C82B43F');
INSERT INTO "predictions" VALUES(2,'ood',X'20B7F89CD981A43F8E743066E2B7EE3F17C8B45B2270EE3F957EB344DAFDA83F60027874699ABB3FB4FF70D1B28CEC3F17C8B45B2270EE3F957EB344DAFDA83FE0FD2D83A920AD3F2220CD67F52DEE3F17C8B45B2270EE3F957EB344DAFDA83FE0FD2D83A920AD3F2220CD67F52DEE3F06050323DB36EE3F9FAFCFCF4D92AC3FE0FD2D83A920AD3F2220CD67F52DEE3F17C8B45B2270EE3F957EB344DAFDA83F20B7F89CD981A43F8E743066E2B7EE3F384AE164B26FED3F3EAEF5D86C82B43FE0FD2D83A920AD3F2220CD67F52DEE3F17C8B45B2270EE3F957EB344DAFDA83FE0FD2D83A920AD3F2220CD67F52DEE3F384AE164B26FED3F3EAEF5D86C82B43F60027874699ABB3FB4FF70D1B28CEC3F384AE164B26FED3F3EAEF5D86C82B43FE0FD2D83A920AD3F2220CD67F52DEE3F06050323DB36EE3F9FAFCFCF4D92AC3F60027874699ABB3FB4FF70D1B28CEC3F384AE164B26FED3F3EAEF5D86C82B43F60027874699ABB3FB4FF70D1B28CEC3F384AE164B26FED3F3EAEF5D86C82B43F60027874699ABB3FB4FF70D1B28CEC3F17C8B45B2270EE3F957EB344DAFDA83FE0FD2D83A920AD3F2220CD67F52DEE3F17C8B45B2270EE3F957EB344DAFDA83F60027874699ABB3FB4FF70D1B28CEC3F06050323DB36EE3F9FAFCFCF4D92AC3F');
INSERT INTO "predictions" VALUES(1,'test',X'60BE14A7649FAF3F1AB48EB50906EE3F65812446058EEE3FB5E9B79DAB1FA73F705D8C04AD00A73F293AB72FF58FEE3F25F121EC459CEE3FADEDE03DA13BA63F5043C903A80FA13FCB6BC37F05EFEE3FDCCDD48DA82DEE3F3922B3227725AD3FF04711C0B6E2B03F02D7FD27A9E3ED3F10BD60FBD646EE3F062FF4499092AB3F906ABE4E839EAF3F571914CB1706EE3F8D8A6254E782EE3F3357D7B98AD1A73FD806F989865CB03F25DFC02E6FF4ED3FC43F3F2EEF8EEE3FB8030C1C0D11A73FC09494C4212AA53FB4B6B6E35DADEE3FC64373AB404DEE3FA5C3CB48F52BAB3F406E66E6925AA93F1C9999D1566AEE3F1117BDDEEB8CEE3FF28E2E144231A73F98706BAC3F12B23FED91720AB8BDED3FE5325133FC7EEE3FB2D1ECCA3C10A83FC0EA1DCAB649A83F54215E93647BEE3FDE7E50624F2CEE3F1F12F8DA093BAD3F');
INSERT INTO "predictions" VALUES(1,'ood',X'1859B323A0F2EA3F9E9B32717F35C43F441532030F26C03FAF7A333F7CF6EB3F0E87FA6710F6EB3FC7E31560BE27C03F586F65B7F7ECC33F2AA42612C204EB3F3FC2D98C8991EB3F04F798CCD9B9C13F28A3B2FCD38CC23F3657D300CB5CEB3FDA90D736F5A9EB3F99BCA1242B58C13F10AEFED47A9AC23F7C54C04A6159EB3FF01C3FD27A7CEB3F418C03B7140EC23F1C491FA8595AC23FB92DF8956969EB3F523A5E5F6FD6EB3FB816878242A6C03F60CCE455FC45C03FE8CC86EA80EEEB3F945DC83BA801EC3F5F13BD21BEF2BF3FDCEE30583E2DC13F49C4F369B0B4EB3FFBE44211E43FEB3F156CF4BA6F00C33FC4551C55AC4AC23F8FEAB8EA546DEB3F430AC9A2C991EB3FF5D6DB74D9B8C13F30A9C011A232C43FB4D58F7B57F3EA3F92928DE26971EB3FB8B5C975583AC23F745C28C46D75C23FE3E8F58EA462EB3F854F9527336FEB3FEBC1AA613343C23F606185D34ED8C23FA8A71E4BEC49EB3FB707E9DD8B88EB3F24E15B88D0DDC13F54712F493A1AC23FAB23B46D7179EB3FAE11B03413A2EB3F47B93F2DB377C13F44A61D540BB7C33F6F96F82A3D12EB3F2C0F210EAE27EB3F52C37BC74761C33FA0EF438F2B07C43F18042F1C35FEEA3F6CCF4EAB4D17EB3F4FC2C452C9A2C33FD47FFA1BEA87C43F0B60017905DEEA3F');
INSERT INTO "predictions" VALUES(3,'test',X'8056A8FD251CC63F60EA9580F678EA3F7B31813A46A0ED3F2B74F62BCEFDB23F58A571CECA87BD3F55CB31A6064FEC3FC04D7B7C3CA7EC3FFE91251C1CC6BA3FF0C647B32F3EAD3F9183CB041D2CEE3FCA7DFE08671DEC3FB4110CB8C714BF3FA067F50F5FB8C13F18A6023CE891EB3F80E3317649BFEB3F01723827DA02C13F3C5E1D964F28C33F71A8781AEC35EB3FCEC687D29DBBEC3F93C9C16B1123BA3F401C4AB49665C03FF078ED529AE6EB3FF048BD61A293ED3F81B815F2EC62B33F780AC237A55DB03FB1BE07594BF4ED3FCEC687D29DBBEC3F93C9C16B1123BA3F743CBB2BE3A6C03FE330113547D6EB3F63BF85CB7BE5ED3FE904D2A321D4B03F1490CFE02B77C73FFB1BCC073522EA3FBB2DC3F805C3EB3F1549F31CE8F3C03F38D4F0FA2E9BB63F79E5A1209A2CED3F20306CE79B79EB3F803F4F629019C23F');
INSERT INTO "predictions" VALUES(3,'ood',X'F8EE32829813B03F21A2B9EF8CFDED3F69FA6A3D81E9EC3FB52CA814F6B3B83FC0920CDB8E43C43F50DB3C491CEFEA3F706C1C591B77ED3F7E9C1C372547B43F88C4F68F478FBC3F6F27010E176EEC3F8BA1936521D8EC3FA6F362D3F43EB93F98F294D4D5BFB33FAD616D450588ED3FF929BFC1163FEC3F39B006F24907BE3F30453D07A21BB93F5A5718BF8BDCEC3FDC854947289AED3F20D1B3C5BD2EB33FC82BAD82C8E6B43F875AAAEF2663ED3FA2D42CFCD7A2EB3F77AD4C0FA074C13FA82962639A38B93FCBBA93B3ECD8EC3FA4E3B25178EDEC3FE3E268723D94B83FF8AC17E0B38DB13F610AFD8349CEED3F20306CE79B79EB3F803F4F629019C23F6C83D5C419B4C23F259FCA8EF952EB3F5C8FD930E88DEC3F20853379BE90BB3FD8EBD540C40CB53F8542E577675EED3F0A8C33428BEAEB3FD6CF31F7D255C03F1001B990F6E1C53FBCBFD15B8287EA3FA2D42CFCD7A2EB3F77AD4C0FA074C13FD44033D7E2A4C23FCB2F334AC756EB3F2D311ADDAD3AED3F9B762E17912AB63FE4605587E835C23FC7A72ADE8572EB3F3ADE081AA5EBED3F2F0EB92FD7A2B03F807452329325B93F70B1B5994DDBEC3FD5C65949DC3CEE3FAC92636A3B32AC3FC023EC12D03CC53F10F744FBCBB0EA3FDD1C06E220FAEC3F1519CFEFF82EB83F');
INSERT INTO "predictions" VALUES(4,'test',X'8056A8FD251CC63F60EA9580F678EA3F7B31813A46A0ED3F2B74F62BCEFDB23F58A571CECA87BD3F55CB31A6064FEC3FC04D7B7C3CA7EC3FFE91251C1CC6BA3FF0C647B32F3EAD3F9183CB041D2CEE3FCA7DFE08671DEC3FB4110CB8C714BF3FA067F50F5FB8C13F18A6023CE891EB3F80E3317649BFEB3F01723827DA02C13F3C5E1D964F28C33F71A8781AEC35EB3FCEC687D29DBBEC3F93C9C16B1123BA3F401C4AB49665C03FF078ED529AE6EB3FF048BD61A293ED3F81B815F2EC62B33F780AC237A55DB03FB1BE07594BF4ED3FCEC687D29DBBEC3F93C9C16B1123BA3F743CBB2BE3A6C03FE330113547D6EB3F63BF85CB7BE5ED3FE904D2A321D4B03F1490CFE02B77C73FFB1BCC073522EA3FBB2DC3F805C3EB3F1549F31CE8F3C03F38D4F0FA2E9BB63F79E5A1209A2CED3F20306CE79B79EB3F803F4F629019C23F');
INSERT INTO "predictions" VALUES(4,'ood',X'F8EE32829813B03F21A2B9EF8CFDED3F69FA6A3D81E9EC3FB52CA814F6B3B83FC0920CDB8E43C43F50DB3C491CEFEA3F706C1C591B77ED3F7E9C1C372547B43F88C4F68F478FBC3F6F27010E176EEC3F8BA1936521D8EC3FA6F362D3F43EB93F98F294D4D5BFB33FAD616D450588ED3FF929BFC1163FEC3F39B006F24907BE3F30453D07A21BB93F5A5718BF8BDCEC3FDC854947289AED3F20D1B3C5BD2EB33FC82BAD82C8E6B43F875AAAEF2663ED3FA2D42CFCD7A2EB3F77AD4C0FA074C13FA82962639A38B93FCBBA93B3ECD8EC3FA4E3B25178EDEC3FE3E268723D94B83FF8AC17E0B38DB13F610AFD8349CEED3F20306CE79B79EB3F803F4F629019C23F6C83D5C419B4C23F259FCA8EF952EB3F5C8FD930E88DEC3F20853379BE90BB3FD8EBD540C40CB53F8542E577675EED3F0A8C33428BEAEB3FD6CF31F7D255C03F1001B990F6E1C53FBCBFD15B8287EA3FA2D42CFCD7A2EB3F77AD4C0FA074C13FD44033D7E2A4C23FCB2F334AC756EB3F2D311ADDAD3AED3F9B762E17912AB63FE4605587E835C23FC7A72ADE8572EB3F3ADE081AA5EBED3F2F0EB92FD7A2B03F807452329325B93F70B1B5994DDBEC3FD5C65949DC3CEE3FAC92636A3B32AC3FC023EC12D03CC53F10F744FBCBB0EA3FDD1C06E220FAEC3F1519CFEFF82EB83F');
CREATE TABLE secrets (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT pk_secrets PRIMARY KEY (name)
);
CREATE TABLE slots (
	model_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	task_id INTEGER, 
	CONSTRAINT pk_slots PRIMARY KEY (model_id, number), 
	CONSTRAINT fk_slots_model_id FOREIGN KEY(model_id) REFERENCES models (id), 
	CONSTRAINT fk_slots_task_id FOREIGN KEY(task_id) REFERENCES tasks (id), 
	CONSTRAINT uq_slots_task_id UNIQUE (task_id)
);
INSERT INTO "slots" VALUES(3,0,1);
INSERT INTO "slots" VALUES(4,0,2);
INSERT INTO "slots" VALUES(5,0,3);
INSERT INTO "slots" VALUES(6,0,NULL);
CREATE TABLE studies (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	simulated BOOLEAN NOT NULL, 
	state TEXT NOT NULL, 
	settings JSON NOT NULL, 
	folder TEXT NOT NULL, 
	classes JSON NOT NULL, 
	hashes JSON NOT NULL, 
	n_leaked JSON NOT NULL, 
	lists JSON NOT NULL, 
	versions JSON NOT NULL, 
	secret TEXT NOT NULL, 
	started_at DOUBLE NOT NULL, 
	listing JSON NOT NULL, 
	CONSTRAINT pk_studies PRIMARY KEY (id), 
	CONSTRAINT uq_studies_name UNIQUE (name)
);
INSERT INTO "studies" VALUES(1,'tiny',0,'running','{"name": "tiny", "seed": 0, "question": null, "note": null, "data": {"dataset": null, "train": "DataFrame 1 (train)", "test": "DataFrame 2 (test)", "ood": "DataFrame 3 (ood)", "text": "text", "label": "label", "test_share": 0.25, "domain": null, "ood_domains": [], "sheet": null, "keep_leaked": false, "table": false, "ignore": [], "categorical": [], "decimal": "."}, "model": {"kind": "logistic", "features": "tfidf", "ngrams": 1, "params": {}, "embeddings": null}, "gold": [{"name": "topic", "keep": "relevant.txt", "remove": null, "patterns": null, "train": null, "accuracy": null}], "arm": [{"samples": 300, "kernel_width": null, "distance": null, "selection": "highest-weights", "name": "crowd", "branches": [2, 1], "workers": 1, "documents": 3, "words": 4, "explainer": "lime", "pick": "fresh", "show": "train", "supporting_only": false, "pool": 1000, "aggregate": "dawid-skene", "effect": "focus", "marks": "both", "embeddings": null, "weigh_documents": true, "control": null, "min_recall": 0.05, "task": "clean", "compare": null}], "crowd": {"tasks": 1, "same_path": false, "lease_minutes": 10.0, "wait_minutes": 12.0, "attention_checks": 0, "min_seconds": 0.0, "joins_per_minute": 300}, "quiz": [], "survey": [{"question": "Comments?", "options": []}], "recruitment": {"platform": "link", "id_parameter": null, "session_parameter": null, "study_parameter": null, "study_id": null, "participants": null, "codes": {}, "return_urls": {}, "minutes": 6.0, "reward": null, "budget": null, "public_url": null, "project": null}, "simulate": {"relevant": "relevant.txt", "error": 0.0, "skill_spread": 0.0, "unsure": 0.0, "unsure_spread": 0.0, "spammers": 0.0, "dropouts": 0.0, "misjudged": 0.0}, "wording": {}}','.','["astro", "sport"]','{"train": "0b3b8372b1d728ddcf67bb0438345d49f3b6cf5bf4ca5c6e0428d22bd8736913", "test": "07883908d8c9e7b324cc27009578f89c95c27e3d94ce5fa6079e4b01527fffbe", "ood": "0766778ce0041455c525840f51c653f3ac270ac477ca7b8724747b2eb8d1822f", "list relevant.txt": "eaf06ad073402fb71576abd00f01e338753fa0cc9b9a257c9ea021047a214d6d"}','{"test": 0, "ood": 0}','{"relevant.txt": ["rocket", "orbit", "moon", "comet", "puck", "rink", "goal", "skate"]}','{"crowdclean": "0.1.0", "scikit-learn": "1.9.1", "numpy": "2.4.6", "scipy": "1.17.1", "pandas": "3.1.2", "icu4py": "1.2.0", "focus": "2"}','fixture',1000000.0,'{}');
CREATE TABLE tasks (
	id INTEGER NOT NULL, 
	study_id INTEGER NOT NULL, 
	model_id INTEGER NOT NULL, 
	worker_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	leased_at DOUBLE NOT NULL, 
	expires_at DOUBLE NOT NULL, 
	submitted_at DOUBLE, 
	draft JSON NOT NULL, 
	remark TEXT, 
	CONSTRAINT pk_tasks PRIMARY KEY (id), 
	CONSTRAINT fk_tasks_model_id FOREIGN KEY(model_id) REFERENCES models (id), 
	CONSTRAINT fk_tasks_study_id FOREIGN KEY(study_id) REFERENCES studies (id), 
	CONSTRAINT fk_tasks_worker_id FOREIGN KEY(worker_id) REFERENCES workers (id), 
	CONSTRAINT uq_tasks_worker_id_model_id UNIQUE (worker_id, model_id), 
	CONSTRAINT uq_tasks_worker_id_number UNIQUE (worker_id, number)
);
INSERT INTO "tasks" VALUES(1,1,3,1,1,'accepted',1000000.0,1000600.0,1000000.0,'{}',NULL);
INSERT INTO "tasks" VALUES(2,1,4,2,1,'accepted',1000000.0,1000600.0,1000000.0,'{}',NULL);
INSERT INTO "tasks" VALUES(3,1,5,3,1,'leased',1000000.0,1000600.0,NULL,'{"veto": ["the"]}',NULL);
CREATE TABLE workers (
	id INTEGER NOT NULL, 
	study_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	participant TEXT, 
	session TEXT, 
	stage TEXT NOT NULL, 
	outcome TEXT, 
	n_quiz_tries INTEGER NOT NULL, 
	survey JSON NOT NULL, 
	exclusion TEXT, 
	joined_at DOUBLE NOT NULL, 
	waiting_since DOUBLE, 
	platform_status TEXT, 
	approved_at DOUBLE, 
	CONSTRAINT pk_workers PRIMARY KEY (id), 
	CONSTRAINT fk_workers_study_id FOREIGN KEY(study_id) REFERENCES studies (id), 
	CONSTRAINT uq_workers_study_id_number UNIQUE (study_id, number), 
	CONSTRAINT uq_workers_study_id_participant UNIQUE (study_id, participant)
);
INSERT INTO "workers" VALUES(1,1,1,'USgHP8lDAtUU5rAabhMjEA','p1',NULL,'exit','done',0,'{"Comments?": "None"}',NULL,1000000.0,NULL,NULL,NULL);
INSERT INTO "workers" VALUES(2,1,2,'6mVppvlFeo42wl4mkyLyaA','p2',NULL,'exit','done',0,'{"Comments?": "None"}',NULL,1000000.0,NULL,NULL,NULL);
INSERT INTO "workers" VALUES(3,1,3,'vvzmiO__YWjIoln_06eQ4A','p3',NULL,'task',NULL,0,'{}',NULL,1000000.0,NULL,NULL,NULL);
CREATE INDEX ix_tasks_model_id ON tasks (model_id);
CREATE INDEX ix_tasks_study_id_state ON tasks (study_id, state);
CREATE INDEX ix_slots_task_id_model_id ON slots (task_id, model_id);
CREATE INDEX ix_models_state_study_id ON models (state, study_id);
CREATE INDEX ix_events_study_id ON events (study_id);
COMMIT;
